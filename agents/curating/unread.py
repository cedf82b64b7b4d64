"""Counts the words that the reader did not know, so that owners can add the common ones."""

from collections.abc import Iterable
from itertools import islice

from django.db.models import F
from django.utils import timezone

from agents.models import UnreadWord
from metadata.models import Source

_MOST_FROM_ONE_QUESTION = 5


def count_unread(source: Source, words: Iterable[str]) -> None:
    # Anything with a digit or an @ is more likely a person's number or address than vocabulary.
    plain = (text for text in words if len(text) <= UnreadWord.LONGEST and text.replace(" ", "").isalpha())
    if kept := list(islice(plain, _MOST_FROM_ONE_QUESTION)):
        UnreadWord.objects.bulk_create([UnreadWord(source=source, words=text) for text in kept], ignore_conflicts=True)
        UnreadWord.objects.filter(source=source, words__in=kept).update(count=F("count") + 1, last_asked=timezone.now())
