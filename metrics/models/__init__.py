from metrics.models.datasets import Dataset, Dimension, Join
from metrics.models.findings import KeyCheck, ValueList
from metrics.models.glossary import Calendar, Condition, NamedPeriod, Term
from metrics.models.metrics import Caliber, Metric

__all__ = [
    "Calendar",
    "Caliber",
    "Condition",
    "Dataset",
    "Dimension",
    "Join",
    "KeyCheck",
    "Metric",
    "NamedPeriod",
    "Term",
    "ValueList",
]
