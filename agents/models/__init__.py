from agents.models.releases import Release

__all__ = ["Release"]
