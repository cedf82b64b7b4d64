"""The tables as they stood after a given set of migrations, which may be fewer than this version has."""

from collections.abc import Collection
from functools import cached_property

from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.sql import emit_pre_migrate_signal
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from askdata.management.base import create_tables


class Schema:
    def __init__(self, migrations: Collection[tuple[str, str]]) -> None:
        self.migrations = sorted(migrations)
        self._executor = MigrationExecutor(connection, _settle)
        self._loader = self._executor.loader
        # A squashed migration is recorded together with those that it replaces.
        squashed = (each for key, each in self._loader.disk_migrations.items() if key in migrations)
        self._steps = sorted(set(migrations).difference(*(each.replaces for each in squashed)))
        if not self.is_known:  # they may have been squashed since
            self._loader = self._executor.loader = MigrationLoader(connection, replace_migrations=False)

    @property
    def is_known(self) -> bool:
        return all(key in self._loader.graph.nodes for key in self._steps)

    @cached_property
    def apps(self) -> Apps:
        return self._loader.project_state(self._steps).apps

    @property
    def tables(self) -> dict[str, type[models.Model]]:
        """Of every app, with those behind many-to-many fields."""
        every = self.apps.get_models(include_auto_created=True)
        return {model._meta.db_table: model for model in every if model._meta.can_migrate(connection)}

    def create(self) -> None:
        """Empty tables, without the permissions and roles that `migrate` would add."""
        if connection.vendor == "sqlite":
            create_tables(self.apps, self.migrations)
            return
        emit_pre_migrate_signal(0, False, connection.alias)  # which enables pgvector
        nodes, wanted = self._loader.graph.node_map, set(self._steps)
        # Naming one that another depends on would ask to go back to it.
        self._executor.migrate([key for key in self._steps if wanted.isdisjoint(n.key for n in nodes[key].children)])


def migrate_on() -> None:
    """Up to this version, inside the caller's transaction."""
    executor = MigrationExecutor(connection, _settle)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", verbosity=0, skip_checks=True)  # for the permissions and roles of new models


def _settle(action: str, migration: object = None, fake: bool | None = False) -> None:
    """Does to foreign keys what a commit after each migration would: checks them, and defers them again."""
    if action == "apply_success":
        connection.check_constraints()
