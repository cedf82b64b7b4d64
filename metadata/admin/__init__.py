from metadata.admin import catalog, records, sources

__all__ = ["catalog", "records", "sources"]
