"""What all commands share: a prepared home, and failures as one message."""

import sys
from collections.abc import Iterable
from io import TextIOWrapper
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from askdata.keys import require_known_keys
from metadata import shared
from metadata.language import gettext as _
from metadata.locks import exclusive
from metadata.problems import Refusal


def prepare_home() -> None:
    migrate()
    require_known_keys()


def migrate() -> None:
    """Create or upgrade AskData's own database."""
    with exclusive("migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and not connection.introspection.table_names():
                create_tables(apps, executor.loader.disk_migrations)
            call_command("migrate", verbosity=0, skip_checks=True)  # which also installs the roles


def create_tables(registry: Apps, migrations: Iterable[tuple[str, str]]) -> None:
    """What the migrations would end with, at once. On SQLite they take seconds, rebuilding tables at each step."""
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        editor.create_model(recorder.migration_qs.model)
        for model in registry.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for app, name in migrations:
            recorder.record_applied(app, name)


def require_redis() -> None:
    """A wrong URL would otherwise pass for an outage that never ends."""
    from redis import RedisError  # slow to import

    try:
        shared.client().ping()
    except RedisError as error:
        raise CommandError(_("AskData cannot reach ASKDATA_REDIS_URL: {cause}").format(cause=error)) from None


class PlainCommand(BaseCommand):
    """Takes the home as it finds it."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None


class HomeCommand(PlainCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        if settings.ASKDATA_REDIS_URL:
            require_redis()
        prepare_home()
        return super().execute(*args, **options)

    def write_utf8(self, text: str) -> None:
        """Whatever the locale, since that is what load_bundle reads, and file names may be in any script."""
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write(text)
