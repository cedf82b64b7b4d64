"""One archive of an installation, which restores into either kind of database."""
