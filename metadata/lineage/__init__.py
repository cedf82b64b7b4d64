"""Where each column comes from: read from SQL, stored, and walked."""
