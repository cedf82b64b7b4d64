"""A question that is asked again in the words in which a reviewer confirmed its answer."""

import re

from django.contrib.auth.models import User

from agents.answers import Citation
from agents.documents.access import readable_documents
from agents.models import Document, Passage
from agents.tracing import span
from metrics.text import normalise

_DATED = re.compile(r"[(（][^(（]*$")  # a title is the question, then the answer's day in brackets
_MARKS = re.compile(r"[\s,?!，。？！]+|\.$")


def confirmed_passages(question: str, user: User) -> list[Citation]:
    """Those of the newest such answer that the user may read."""
    confirmed = readable_documents(user).filter(kind=Document.Kind.CONFIRMED_ANSWER).order_by("-updated_at")
    asked = _bare(question)
    for pk, title in confirmed.values_list("pk", "title"):
        if _bare(_DATED.sub("", title)) == asked:
            with span("find") as traced:
                traced.keep(documents=[pk])  # who may see this trace's content
            texts = Passage.objects.filter(document=pk).values_list("text", flat=True)
            return [Citation(number=n, document=title, document_id=pk, text=text) for n, text in enumerate(texts, 1)]
    return []


def _bare(text: str) -> str:
    return _MARKS.sub("", normalise(text).strip())
