"""The embedded database, as a Django backend."""
