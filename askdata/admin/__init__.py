from askdata.admin import bots, lineage, people

__all__ = ["bots", "lineage", "people"]
