"""How large one document may be."""

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_UNPACKED_MEGABYTES = 100
MAX_PAGES = 2000
MAX_CHARACTERS = 3_000_000


def too_large(message: str) -> Refusal:
    return refuse(Code.TOO_LARGE, message, _("Split it into smaller files."))


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise too_large(_("The text is longer than {limit:,} characters.").format(limit=MAX_CHARACTERS))


def encrypted() -> Refusal:
    return refuse(Code.PARSE_ERROR, _("The file is encrypted."), _("Save a copy without a password."))
