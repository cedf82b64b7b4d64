"""Each source's graph, held in memory until one of its scripts changes."""

from threading import Lock

from django.db.models import Count, Max

from metadata.lineage.graph import Graph
from metadata.models import LineageEdge, Source

_held: dict[int, tuple[object, Graph]] = {}
_loading = Lock()


def graph_of(source: Source) -> Graph:
    """Another process may load scripts, so each call asks whether any has come or gone."""
    state = source.scripts.aggregate(Count("pk"), Max("pk"), Max("loaded_at"))
    with _loading:
        if source.pk not in _held or _held[source.pk][0] != state:
            edges = LineageEdge.objects.filter(script__source=source)
            rows = edges.values_list("from_table", "from_column", "to_table", "to_column", "doubt")
            _held[source.pk] = (state, Graph(rows.iterator(10_000)))
        return _held[source.pk][1]
