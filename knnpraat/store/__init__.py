"""The workspace file: SQLite, with a checksum on all that it holds."""
