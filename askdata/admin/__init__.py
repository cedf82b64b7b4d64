from askdata.admin import lineage, people

__all__ = ["lineage", "people"]
