"""The knowledge agent: which questions go to the documents, and how their passages become an answer."""
