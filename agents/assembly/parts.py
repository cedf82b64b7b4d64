"""The pieces that a package is made of, and the needs that they meet."""

from enum import StrEnum

from metadata.frozen import Frozen

REQUIRED = 100  # the importance of a part without which the model must not be asked


class Section(StrEnum):
    """In the order in which the model reads them."""

    TASK = "task"
    PROFILE = "profile"
    CALIBERS = "calibers"
    SCHEMA = "schema"
    LESSONS = "lessons"
    HISTORY = "history"


class Aspect(StrEnum):
    FIELDS = "fields"
    CALIBERS = "calibers"
    CONSTRAINTS = "constraints"
    FEEDBACK = "feedback"
    FRESHNESS = "freshness"


Need = tuple[Aspect, str]  # something that the question calls for, such as (Aspect.CALIBERS, "revenue:net")


class Part(Frozen):
    section: Section
    id: str  # how the trace and the list of omissions name it
    text: str
    importance: float = REQUIRED
    is_data: bool = False  # written by someone other than AskData, so it is fenced
    covers: tuple[Need, ...] = ()
