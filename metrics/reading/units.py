"""Units of measure, as a question or a definition names them."""

from metrics.definitions import Dimension
from metrics.reading.atoms import key_of
from metrics.reading.vocabulary import vocabulary


def units_in(*names: str) -> set[str]:
    return vocabulary().variants_in("measured", *names)


def own_units(dimension: Dimension) -> set[str]:
    """What a number dimension's names say that it counts: "watt" for "watts", 瓦 for 瓦数."""
    names = dimension.names if dimension.type == "number" else ()
    return {unit for name in names for unit in vocabulary().counted_by(key_of(name))}


def is_currency(unit: str) -> bool:
    """Currencies are written as ISO 4217 codes, in the vocabulary as in most bundles."""
    code = vocabulary().words.get(key_of(unit), {}).get("measured", unit)
    return len(code) == 3 and code.isupper()
