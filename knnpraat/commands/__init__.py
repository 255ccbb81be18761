"""One typed function per command, in a file per family.

The function is the only place where a command's name, settings, defaults, limits and help are
written. The subcommand, the script command, the reference and the Python API come from it.
"""
