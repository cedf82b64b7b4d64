"""Which chart an answer gets, and how the asker changes it."""
