"""Whether definitions hold together and fit the schema. Loading, saving in the admin and publishing all ask here."""

from metadata.catalog import Catalog
from metadata.problems import Problem
from metrics.definitions import Definitions
from metrics.joins import JoinGraph
from metrics.validation.datasets import check_datasets, check_dimensions
from metrics.validation.expressions import check_new_expressions
from metrics.validation.glossary import check_calendar, check_terms
from metrics.validation.metrics import check_metrics


def validate(definitions: Definitions, catalog: Catalog) -> list[Problem]:
    """Every problem, each with its path into the bundle."""
    joins = JoinGraph(definitions)
    return [
        *check_datasets(definitions, catalog, joins),
        *check_dimensions(definitions),
        *check_metrics(definitions, joins),
        *check_terms(definitions),
        *check_calendar(definitions),
        *check_new_expressions(definitions, catalog),
    ]
