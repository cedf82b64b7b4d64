"""Which days a request reads, for each caliber."""
