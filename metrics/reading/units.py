"""Units of measure, as a question or a definition names them."""

from metrics.reading.atoms import key_of
from metrics.reading.vocabulary import vocabulary


def units_in(*names: str) -> set[str]:
    return vocabulary().variants_in("measured", *names)


def is_currency(unit: str) -> bool:
    """Currencies are written as ISO 4217 codes, in the vocabulary as in most bundles."""
    code = vocabulary().words.get(key_of(unit), {}).get("measured", unit)
    return len(code) == 3 and code.isupper()
