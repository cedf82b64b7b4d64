"""Time a search over 10,000 tables, and what 1,000 approved queries add to a question that is none of them."""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import accumulate

import django

from metadata.catalog import Catalog, Column, Engine, ForeignKey, Kind, Table

CHANCE = random.Random(7)
LATIN = ["".join(CHANCE.choices("bcdfglmnprst", k=3)).replace("s", "a") + "on" for _ in range(3000)]
CHINESE = ["".join(chr(0x4E00 + CHANCE.randrange(1500)) for _ in range(2)) for _ in range(3000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, 3001)))


def words(language: Sequence[str], count: int) -> list[str]:
    return CHANCE.choices(language, cum_weights=ZIPF, k=count)


def catalog(size: int) -> Catalog:
    """Fifteen commented columns to a table, and two joins, one of them to one of ten hubs."""
    names = [f"{'_'.join(words(LATIN, 2))}_{number}" for number in range(size)]
    tables = []
    for name in names:
        columns = (
            Column(column, Kind.TEXT, comment="".join(words(CHINESE, 2)))
            for column in dict.fromkeys(["id", *("_".join(words(LATIN, 2)) for _ in range(14))])
        )
        keys = tuple(ForeignKey(("id",), CHANCE.choice(among), ("id",)) for among in (names, names[:10]))
        tables.append(Table(name, tuple(columns), foreign_keys=keys, comment="".join(words(CHINESE, 4))))
    return Catalog(Engine.SQLITE, tuple(tables), version=1)


def report(label: str, work: Callable[[str], object], texts: Sequence[str]) -> None:
    times = []
    for text in texts:
        started = time.thread_time()
        work(text)
        times.append((time.thread_time() - started) * 1000)
    first, rest = times[0], sorted(times[1:])
    usual, slow = statistics.median(rest), rest[len(rest) * 95 // 100]
    print(f"{label}: first {first:.0f} ms of CPU, then median {usual:.2f} ms, 95th percentile {slow:.2f} ms")


def measure(size: int) -> None:
    import zlib

    from django.contrib.auth.models import Group, User
    from pydantic import TypeAdapter

    from agents.approved import match
    from agents.releases.current import Content, Published
    from agents.releases.saved import Template
    from agents.retrieval import Kind as Found
    from agents.retrieval import search
    from agents.source_view import no_definitions, views_for
    from metadata.access.written import AccessEntry
    from metadata.models import Source
    from metrics.access import save_grants

    schema = catalog(size)
    source = Source.objects.create(name=f"s{size}", engine="sqlite", snapshot_version=1)
    content = zlib.compress(TypeAdapter(Catalog).dump_json(schema))
    source.snapshots.create(version=1, table_count=size, change_count=0, content=content)
    half = AccessEntry(group=source.name, tables=tuple(table.name for table in schema.tables[::2]))
    save_grants(source, no_definitions(source.name), [half])
    root, limited = User.objects.create_superuser(f"root{size}"), User.objects.create_user(f"limited{size}")
    limited.groups.add(Group.objects.get(name=source.name))
    english = [" ".join(words(LATIN, 8)) for _ in range(100)]
    chinese = ["的".join(words(CHINESE, 8)) for _ in range(100)]
    runs = [("English", root, english), ("Chinese", root, chinese), ("Chinese, half allowed", limited, chinese)]
    for label, user, texts in runs:
        report(f"{size:,} tables, {label}", lambda text, u=user: search(u, source, text, kinds=[Found.TABLE]), texts)

    phrasings = ("{period}" + "".join(words(CHINESE, 4)) for _ in range(size // 10))
    templates = tuple(Template(key=str(at), phrasings=(text,), sql="SELECT 1") for at, text in enumerate(phrasings))
    release = Published(None, Content(approved={source.name: templates}))
    (view,) = views_for(root, release, source.name)
    report(f"{len(templates):,} approved queries", lambda text: match(text, view, release, exact=True), chinese)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ASKDATA_HOME=folder, DJANGO_SETTINGS_MODULE="askdata.settings")
        django.setup()
        from askdata.management.base import prepare_home

        prepare_home()
        for count in (100, 10_000):
            measure(count)
