"""The command line: a thin layer of click over the declared commands."""
