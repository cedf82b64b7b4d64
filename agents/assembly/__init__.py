"""Context assembly: what a model is told, in a fixed order and within a budget."""

from agents.assembly.packing import Check, Package, assemble
from agents.assembly.parts import REQUIRED, Aspect, Need, Part, Section

__all__ = ["REQUIRED", "Aspect", "Check", "Need", "Package", "Part", "Section", "assemble"]
