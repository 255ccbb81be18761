"""The algorithms: arrays in, arrays out. They know nothing of objects, files or the shell."""
