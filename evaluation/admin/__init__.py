from evaluation.admin import releases

__all__ = ["releases"]
