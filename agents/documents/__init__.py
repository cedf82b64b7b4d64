"""The library of documents: reading, chunking, access and search."""
