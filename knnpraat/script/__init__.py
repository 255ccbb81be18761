"""An interpreter of Praat's scripting language. `runner` is the way in."""
