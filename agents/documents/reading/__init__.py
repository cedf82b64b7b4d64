"""A file's bytes to blocks. Each format has a reader, and `files.read_file` chooses among them."""
