import uuid

import django.contrib.auth.models
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import metadata.language
import metadata.models.access
import metadata.models.sources


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CatalogTable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=600, verbose_name="name")),
                ("comment", models.TextField(blank=True, verbose_name="comment in the database")),
                ("is_view", models.BooleanField(default=False, verbose_name="view")),
                ("dropped_on", models.DateField(blank=True, null=True, verbose_name="dropped on")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "owner",
                    models.CharField(
                        blank=True,
                        help_text="The person or team to ask about this table. Left empty, it is the source's owners.",
                        max_length=200,
                        verbose_name="owner",
                    ),
                ),
                (
                    "layer",
                    models.CharField(
                        blank=True,
                        choices=[("ods", "ODS"), ("dim", "DIM"), ("dwd", "DWD"), ("dws", "DWS"), ("ads", "ADS")],
                        max_length=3,
                        verbose_name="layer",
                    ),
                ),
                (
                    "replacement",
                    models.CharField(
                        blank=True,
                        help_text="What to use instead, once this is dropped.",
                        max_length=600,
                        verbose_name="replacement",
                    ),
                ),
            ],
            options={
                "verbose_name": "table",
                "verbose_name_plural": "tables",
                "ordering": ["source_id", "name"],
            },
        ),
        migrations.CreateModel(
            name="EtlScript",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "origin",
                    models.CharField(
                        choices=[("file", "Script file"), ("view", "View in the database"), ("dbt", "dbt model")],
                        max_length=10,
                        verbose_name="origin",
                    ),
                ),
                ("name", models.CharField(max_length=600, verbose_name="name")),
                ("dialect", models.CharField(max_length=30, verbose_name="dialect")),
                ("text", models.TextField(verbose_name="SQL")),
                ("statements", models.PositiveIntegerField(verbose_name="statements")),
                ("unread", models.PositiveIntegerField(verbose_name="not parsed")),
                ("problems", models.JSONField(default=list)),
                ("loaded_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="loaded")),
            ],
            options={
                "verbose_name": "ETL script",
                "verbose_name_plural": "ETL scripts",
                "ordering": ["source_id", "-unread", "name"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                ("owner", models.CharField(blank=True, max_length=200, verbose_name="owner")),
                ("url", models.URLField(blank=True, max_length=1000, verbose_name="address")),
            ],
            options={
                "verbose_name": "report",
                "verbose_name_plural": "reports",
                "ordering": ["source_id", "name"],
            },
        ),
        migrations.CreateModel(
            name="StandIn",
            fields=[],
            options={
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("auth.user",),
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="TableProfile",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="profile",
                        serialize=False,
                        to="metadata.catalogtable",
                    ),
                ),
                ("taken_at", models.DateTimeField()),
                ("content", models.JSONField()),
                ("row_counts", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="HistoricalUserAttribute",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="A row rule refers to it as :name.",
                        max_length=100,
                        validators=[metadata.models.access.validate_attribute_name],
                        verbose_name="name",
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        blank=True,
                        help_text="For a rule with IN, put commas between the values, or write a JSON array.",
                        max_length=10000,
                        verbose_name="value",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "historical attribute",
                "verbose_name_plural": "historical attributes",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="LineageEdge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("from_table", models.CharField(db_index=True, max_length=600)),
                ("from_column", models.TextField(blank=True)),
                ("to_table", models.CharField(db_index=True, max_length=600)),
                ("to_column", models.TextField(blank=True)),
                ("steps", models.JSONField(default=list)),
                ("line", models.PositiveIntegerField()),
                ("doubt", models.CharField(blank=True, max_length=20)),
                (
                    "script",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edges", to="metadata.etlscript"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ReportColumn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.CharField(max_length=600, verbose_name="table")),
                (
                    "column",
                    models.CharField(
                        blank=True, help_text="Left empty, it is all of them.", max_length=600, verbose_name="column"
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="columns", to="metadata.report"
                    ),
                ),
            ],
            options={
                "verbose_name": "column that it reads",
                "verbose_name_plural": "columns that it reads",
                "ordering": ["table", "column"],
            },
        ),
        migrations.CreateModel(
            name="ReportMetric",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("metric", models.CharField(max_length=200, verbose_name="metric")),
                ("caliber", models.CharField(blank=True, max_length=200, verbose_name="caliber")),
                (
                    "calculation",
                    models.TextField(
                        blank=True,
                        help_text="What the report does to the figure, such as rounding it.",
                        verbose_name="further calculation",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="metrics",
                        to="metadata.report",
                        verbose_name="report",
                    ),
                ),
            ],
            options={
                "verbose_name": "metric that it shows",
                "verbose_name_plural": "metrics that it shows",
                "ordering": ["metric", "caliber"],
            },
        ),
        migrations.CreateModel(
            name="PublishedValue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("value", models.CharField(max_length=100)),
                (
                    "shown",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="published",
                        to="metadata.reportmetric",
                    ),
                ),
            ],
            options={
                "ordering": ["-day"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="Bundles and the API refer to the source by this name.",
                        max_length=100,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A\\w[\\w.-]*\\Z", "A name holds only letters, digits, _, - and dots."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "engine",
                    models.CharField(
                        choices=[
                            ("sqlite", "sqlite"),
                            ("duckdb", "duckdb"),
                            ("postgresql", "postgresql"),
                            ("mysql", "mysql"),
                            ("clickhouse", "clickhouse"),
                        ],
                        editable=False,
                        max_length=20,
                        verbose_name="engine",
                    ),
                ),
                ("encrypted_url", models.TextField(editable=False)),
                ("address", models.TextField(editable=False, verbose_name="address")),
                ("is_managed", models.BooleanField(default=False, editable=False)),
                (
                    "time_zone",
                    models.CharField(
                        default=metadata.models.sources.server_time_zone,
                        help_text="The zone in which days begin and end, such as Asia/Shanghai. A published calendar's comes first.",
                        max_length=64,
                        validators=[metadata.models.sources.validate_time_zone],
                        verbose_name="time zone",
                    ),
                ),
                ("published_time_zone", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "tls",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "As the URL says"),
                            ("disable", "Off"),
                            ("prefer", "Encrypt if the server offers it"),
                            ("require", "Encrypt"),
                            ("verify", "Encrypt and verify the server's certificate"),
                        ],
                        max_length=20,
                        verbose_name="TLS",
                    ),
                ),
                (
                    "tls_ca",
                    models.CharField(
                        blank=True,
                        help_text="A path on the AskData server. Leave it empty to trust the usual authorities.",
                        max_length=500,
                        verbose_name="CA certificate file",
                    ),
                ),
                (
                    "include_schemas",
                    models.CharField(
                        blank=True,
                        help_text="Patterns with commas between them, such as dw_*, sales.",
                        max_length=1000,
                        verbose_name="schemas to include",
                    ),
                ),
                ("exclude_schemas", models.CharField(blank=True, max_length=1000, verbose_name="schemas to leave out")),
                (
                    "lookup_timeout",
                    models.FloatField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="time limit for look-ups (s)",
                    ),
                ),
                (
                    "metadata_timeout",
                    models.FloatField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="time limit for metadata (s)",
                    ),
                ),
                (
                    "query_timeout",
                    models.FloatField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="time limit for queries (s)",
                    ),
                ),
                (
                    "concurrency_limit",
                    models.PositiveSmallIntegerField(
                        default=8,
                        help_text="Further queries wait for their turn.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="queries at once",
                    ),
                ),
                (
                    "scan_limit",
                    models.PositiveBigIntegerField(
                        default=1000000000,
                        help_text="Free SQL is refused when the engine expects to read more rows than this. 0 is no limit.",
                        verbose_name="scan limit (rows)",
                    ),
                ),
                (
                    "model_sees_values",
                    models.BooleanField(
                        default=False,
                        help_text="Stored values that the asker may see help a model to write the right filter.",
                        verbose_name="sample values may go to a model",
                    ),
                ),
                (
                    "model_sees_results",
                    models.BooleanField(
                        default=False,
                        help_text="Figures from an answer let a model put it into words. Otherwise the computed summary is shown.",
                        verbose_name="results may go to a model",
                    ),
                ),
                (
                    "snapshot_version",
                    models.PositiveIntegerField(default=0, editable=False, verbose_name="snapshot version"),
                ),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name="added"),
                ),
                ("synced_at", models.DateTimeField(editable=False, null=True, verbose_name="last sync")),
                ("profiled_at", models.DateTimeField(editable=False, null=True)),
                ("sync_error", models.TextField(blank=True, editable=False, verbose_name="sync error")),
                (
                    "owners",
                    models.ManyToManyField(
                        blank=True,
                        help_text="They curate this source, and refusals name them as the people to ask.",
                        related_name="owned_sources",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owners",
                    ),
                ),
            ],
            options={
                "verbose_name": "source",
                "verbose_name_plural": "sources",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(verbose_name="version")),
                ("taken_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="taken")),
                ("table_count", models.PositiveIntegerField(verbose_name="tables")),
                ("change_count", models.PositiveIntegerField(verbose_name="changes")),
                ("content", models.BinaryField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "snapshot",
                "verbose_name_plural": "snapshots",
                "ordering": ["-taken_at"],
            },
        ),
        migrations.AddField(
            model_name="report",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.CreateModel(
            name="KeptResult",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("kept_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("encrypted", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="metadata.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("sync", "Sync"),
                            ("daily", "Daily sync"),
                            ("upload", "Loading a file"),
                            ("evaluate", "Evaluation"),
                            ("embed", "Embeddings"),
                            ("reply", "Reply in team chat"),
                        ],
                        max_length=30,
                        verbose_name="kind",
                    ),
                ),
                ("language", models.CharField(default=metadata.language.current_language, max_length=2)),
                (
                    "status",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="queued",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("message", models.TextField(blank=True, verbose_name="message")),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="queued")),
                ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                ("lease_until", models.DateTimeField(null=True)),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="requested by",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "job",
                "verbose_name_plural": "jobs",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalAccessGrant",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("written", models.JSONField(editable=False)),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="auth.group",
                        verbose_name="group",
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical grant",
                "verbose_name_plural": "historical grants",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.AddField(
            model_name="etlscript",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scripts",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.AddField(
            model_name="catalogtable",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tables",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="time")),
                ("source_name", models.CharField(max_length=100, verbose_name="source")),
                ("username", models.CharField(blank=True, max_length=150, verbose_name="user")),
                ("purpose", models.CharField(max_length=40, verbose_name="purpose")),
                ("request_id", models.CharField(blank=True, max_length=200, verbose_name="request id")),
                ("sql", models.TextField(verbose_name="SQL")),
                ("tables", models.JSONField(default=list, verbose_name="tables")),
                ("snapshot_version", models.PositiveIntegerField(default=0, verbose_name="snapshot version")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("ran", "Ran"),
                            ("repeated", "Earlier result returned"),
                            ("estimated", "Dry run"),
                            ("refused", "Refused"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        max_length=10,
                        verbose_name="outcome",
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=30, verbose_name="error code")),
                ("message", models.TextField(blank=True, verbose_name="message")),
                ("encrypted_detail", models.TextField(blank=True)),
                ("access", models.CharField(blank=True, max_length=32)),
                ("row_count", models.PositiveBigIntegerField(null=True, verbose_name="rows")),
                ("milliseconds", models.PositiveIntegerField(default=0, verbose_name="milliseconds")),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "audit entry",
                "verbose_name_plural": "audit log",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="AccessGrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("written", models.JSONField(editable=False)),
                ("stored", models.JSONField(editable=False)),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="auth.group",
                        verbose_name="group",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "grant",
                "verbose_name_plural": "grants",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                ("owner", models.CharField(blank=True, max_length=200, verbose_name="owner")),
                (
                    "schedule",
                    models.CharField(
                        blank=True,
                        help_text="As the scheduler writes it, such as 0 2 * * *.",
                        max_length=200,
                        verbose_name="schedule",
                    ),
                ),
                (
                    "due_by",
                    models.TimeField(
                        blank=True,
                        help_text="When each day's run should be over, in the source's zone.",
                        null=True,
                        verbose_name="due by",
                    ),
                ),
                (
                    "depends_on",
                    models.ManyToManyField(
                        blank=True, related_name="dependants", to="metadata.task", verbose_name="waits for"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "scheduler task",
                "verbose_name_plural": "scheduler tasks",
                "ordering": ["source_id", "name"],
            },
        ),
        migrations.CreateModel(
            name="TaskOutput",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.CharField(db_index=True, max_length=600, verbose_name="table")),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outputs", to="metadata.task"
                    ),
                ),
            ],
            options={
                "verbose_name": "table that it fills",
                "verbose_name_plural": "tables that it fills",
                "ordering": ["table"],
            },
        ),
        migrations.CreateModel(
            name="TaskRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("skipped", "Skipped"),
                        ],
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("started_at", models.DateTimeField(verbose_name="started")),
                ("finished_at", models.DateTimeField(blank=True, null=True, verbose_name="finished")),
                ("data_date", models.DateField(blank=True, null=True, verbose_name="day of the data")),
                ("rows", models.PositiveBigIntegerField(blank=True, null=True, verbose_name="rows written")),
                ("message", models.TextField(blank=True, verbose_name="message")),
                ("tables", models.JSONField(default=list, editable=False)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="metadata.task",
                        verbose_name="scheduler task",
                    ),
                ),
            ],
            options={
                "verbose_name": "task run",
                "verbose_name_plural": "task runs",
                "ordering": ["-started_at"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("filename", models.TextField()),
                ("encoding", models.CharField(blank=True, max_length=20)),
                ("choices", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="upload",
                        to="metadata.job",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="metadata.source"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UserAttribute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="A row rule refers to it as :name.",
                        max_length=100,
                        validators=[metadata.models.access.validate_attribute_name],
                        verbose_name="name",
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        blank=True,
                        help_text="For a rule with IN, put commas between the values, or write a JSON array.",
                        max_length=10000,
                        verbose_name="value",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attributes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "attribute",
                "verbose_name_plural": "attributes",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="CatalogColumn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=600, verbose_name="name")),
                ("position", models.PositiveIntegerField(default=0, editable=False)),
                ("native_type", models.TextField(blank=True, verbose_name="type")),
                ("comment", models.TextField(blank=True, verbose_name="comment in the database")),
                ("dropped_on", models.DateField(blank=True, null=True, verbose_name="dropped on")),
                (
                    "detected",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("phone", "Phone numbers"),
                            ("identity", "Identity numbers"),
                            ("card", "Card or account numbers"),
                            ("email", "E-mail addresses"),
                            ("secret", "Secrets"),
                            ("unchecked", "Its content could not be checked yet"),
                            ("renamed", "A masked column under a new name"),
                        ],
                        max_length=10,
                        verbose_name="looks like",
                    ),
                ),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "unit",
                    models.CharField(blank=True, help_text="Such as 元, 分 or kg.", max_length=40, verbose_name="unit"),
                ),
                (
                    "sensitivity",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "As detected"),
                            ("sensitive", "Sensitive: mask it"),
                            ("ordinary", "Not sensitive: show it"),
                        ],
                        help_text="A column that looks sensitive is masked until you decide otherwise.",
                        max_length=10,
                        verbose_name="sensitivity",
                    ),
                ),
                (
                    "replacement",
                    models.CharField(
                        blank=True,
                        help_text="What to use instead, once this is dropped.",
                        max_length=600,
                        verbose_name="replacement",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="columns",
                        to="metadata.catalogtable",
                        verbose_name="table",
                    ),
                ),
            ],
            options={
                "verbose_name": "column",
                "verbose_name_plural": "columns",
                "ordering": ["table_id", "position"],
                "constraints": [models.UniqueConstraint(fields=("table", "name"), name="one_column_a_name")],
            },
        ),
        migrations.AddConstraint(
            model_name="reportmetric",
            constraint=models.UniqueConstraint(fields=("report", "metric", "caliber"), name="one_use_a_caliber"),
        ),
        migrations.AddConstraint(
            model_name="publishedvalue",
            constraint=models.UniqueConstraint(fields=("shown", "day"), name="one_value_a_day"),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("source", "version"), name="one_snapshot_a_version"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_report_a_name"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["queued", "running"])),
                fields=("kind", "source"),
                name="one_unfinished_job_a_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="etlscript",
            constraint=models.UniqueConstraint(fields=("source", "origin", "name"), name="one_script_a_name"),
        ),
        migrations.AddConstraint(
            model_name="catalogtable",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_table_a_name"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_task_a_name"),
        ),
        migrations.AddConstraint(
            model_name="taskrun",
            constraint=models.UniqueConstraint(fields=("task", "started_at"), name="one_run_a_start"),
        ),
        migrations.AddConstraint(
            model_name="userattribute",
            constraint=models.UniqueConstraint(fields=("user", "name"), name="one_value_for_an_attribute"),
        ),
    ]
