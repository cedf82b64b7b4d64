from askdata.admin import people

__all__ = ["people"]
