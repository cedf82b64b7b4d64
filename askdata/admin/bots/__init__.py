from askdata.admin.bots import setup, tickets

__all__ = ["setup", "tickets"]
