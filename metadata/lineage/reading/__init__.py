"""From SQL text to edges, with no database.

The guard resolves names too, but to another end: it knows every table and refuses what it cannot place. Here a table's
columns may be unknown, and a name that cannot be placed is kept, with a doubt.
"""

from metadata.lineage.reading.schema import Schema
from metadata.lineage.reading.scripts import parse_script

__all__ = ["Schema", "parse_script"]
