"""The object list and the selection, and applying a command to them."""
