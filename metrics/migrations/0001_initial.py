import django.db.models.deletion
import simple_history.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("metadata", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Calendar",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "time_zone",
                    models.TextField(
                        blank=True,
                        help_text="The zone in which instants become days, such as Asia/Shanghai.",
                        verbose_name="time zone",
                    ),
                ),
                (
                    "fiscal_year_start",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (1, "January"),
                            (2, "February"),
                            (3, "March"),
                            (4, "April"),
                            (5, "May"),
                            (6, "June"),
                            (7, "July"),
                            (8, "August"),
                            (9, "September"),
                            (10, "October"),
                            (11, "November"),
                            (12, "December"),
                        ],
                        null=True,
                        verbose_name="first month of the fiscal year",
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "calendar",
                "verbose_name_plural": "calendars",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "table",
                    models.TextField(
                        help_text="One table may serve as several datasets, one for each role.", verbose_name="table"
                    ),
                ),
                (
                    "key",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The columns that tell rows apart, one a line. Leave out version, snapshot and validity columns.",
                        verbose_name="key",
                    ),
                ),
                (
                    "filter",
                    models.TextField(
                        blank=True,
                        help_text="Only rows that meet this SQL condition exist, such as is_deleted = 0.",
                        verbose_name="row filter",
                    ),
                ),
                (
                    "latest_by",
                    models.TextField(
                        blank=True,
                        help_text="Of the rows with one key, only the greatest version exists.",
                        verbose_name="version column",
                    ),
                ),
                (
                    "snapshot",
                    models.TextField(
                        blank=True,
                        help_text="The table holds a full copy for each day in this column.",
                        verbose_name="snapshot column",
                    ),
                ),
                (
                    "valid",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="For a history table: the start column, then the end column on a second line.",
                        verbose_name="validity columns",
                    ),
                ),
                (
                    "lag_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="With 1, figures stop at yesterday.",
                        null=True,
                        verbose_name="days not yet loaded",
                    ),
                ),
                (
                    "partition_column",
                    models.TextField(
                        blank=True,
                        help_text="Queries also bound this column, so that they read less.",
                        verbose_name="partition column",
                    ),
                ),
                (
                    "partition_follows",
                    models.TextField(
                        blank=True,
                        help_text="The time dimension whose day decides a row's partition.",
                        verbose_name="follows",
                    ),
                ),
                (
                    "partition_stored_as",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("yyyyMMdd", "20260513"),
                            ("yyyyMM", "202605"),
                            ("yyyy-MM", "2026-05"),
                            ("epoch_s", "Seconds since 1970"),
                            ("epoch_ms", "Milliseconds since 1970"),
                        ],
                        max_length=20,
                        verbose_name="stored as",
                    ),
                ),
                (
                    "partition_early_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How far a row's partition can lie before that day.",
                        null=True,
                        verbose_name="days early",
                    ),
                ),
                (
                    "partition_late_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How far a row's partition can lie after that day.",
                        null=True,
                        verbose_name="days late",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "dataset",
                "verbose_name_plural": "datasets",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Dimension",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                ("dataset", models.TextField(verbose_name="dataset")),
                (
                    "sql",
                    models.TextField(
                        help_text="A column of the dataset, or SQL over its columns.",
                        verbose_name="column or expression",
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[("category", "Category"), ("time", "Time"), ("number", "Number")],
                        default="category",
                        help_text="Categories are split and filtered by value, times by period, and numbers by size.",
                        max_length=20,
                        verbose_name="type",
                    ),
                ),
                (
                    "values",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="One stored value a line, with what people call it: 1 = online, 线上",
                        verbose_name="value names",
                    ),
                ),
                (
                    "stored_as",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("yyyyMMdd", "20260513"),
                            ("yyyyMM", "202605"),
                            ("yyyy-MM", "2026-05"),
                            ("epoch_s", "Seconds since 1970"),
                            ("epoch_ms", "Milliseconds since 1970"),
                        ],
                        help_text="For a time that is kept as text or as a number.",
                        max_length=20,
                        verbose_name="stored as",
                    ),
                ),
                (
                    "grain",
                    models.CharField(
                        blank=True,
                        choices=[("month", "Month")],
                        help_text="Choose Month if each row stands for a whole month.",
                        max_length=20,
                        verbose_name="grain",
                    ),
                ),
                (
                    "also",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Other datasets that hold the same dimension, one a line: dataset = column",
                        verbose_name="also in",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "dimension",
                "verbose_name_plural": "dimensions",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="HistoricalCalendar",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "time_zone",
                    models.TextField(
                        blank=True,
                        help_text="The zone in which instants become days, such as Asia/Shanghai.",
                        verbose_name="time zone",
                    ),
                ),
                (
                    "fiscal_year_start",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (1, "January"),
                            (2, "February"),
                            (3, "March"),
                            (4, "April"),
                            (5, "May"),
                            (6, "June"),
                            (7, "July"),
                            (8, "August"),
                            (9, "September"),
                            (10, "October"),
                            (11, "November"),
                            (12, "December"),
                        ],
                        null=True,
                        verbose_name="first month of the fiscal year",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "verbose_name": "historical calendar",
                "verbose_name_plural": "historical calendars",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalDataset",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "table",
                    models.TextField(
                        help_text="One table may serve as several datasets, one for each role.", verbose_name="table"
                    ),
                ),
                (
                    "key",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The columns that tell rows apart, one a line. Leave out version, snapshot and validity columns.",
                        verbose_name="key",
                    ),
                ),
                (
                    "filter",
                    models.TextField(
                        blank=True,
                        help_text="Only rows that meet this SQL condition exist, such as is_deleted = 0.",
                        verbose_name="row filter",
                    ),
                ),
                (
                    "latest_by",
                    models.TextField(
                        blank=True,
                        help_text="Of the rows with one key, only the greatest version exists.",
                        verbose_name="version column",
                    ),
                ),
                (
                    "snapshot",
                    models.TextField(
                        blank=True,
                        help_text="The table holds a full copy for each day in this column.",
                        verbose_name="snapshot column",
                    ),
                ),
                (
                    "valid",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="For a history table: the start column, then the end column on a second line.",
                        verbose_name="validity columns",
                    ),
                ),
                (
                    "lag_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="With 1, figures stop at yesterday.",
                        null=True,
                        verbose_name="days not yet loaded",
                    ),
                ),
                (
                    "partition_column",
                    models.TextField(
                        blank=True,
                        help_text="Queries also bound this column, so that they read less.",
                        verbose_name="partition column",
                    ),
                ),
                (
                    "partition_follows",
                    models.TextField(
                        blank=True,
                        help_text="The time dimension whose day decides a row's partition.",
                        verbose_name="follows",
                    ),
                ),
                (
                    "partition_stored_as",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("yyyyMMdd", "20260513"),
                            ("yyyyMM", "202605"),
                            ("yyyy-MM", "2026-05"),
                            ("epoch_s", "Seconds since 1970"),
                            ("epoch_ms", "Milliseconds since 1970"),
                        ],
                        max_length=20,
                        verbose_name="stored as",
                    ),
                ),
                (
                    "partition_early_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How far a row's partition can lie before that day.",
                        null=True,
                        verbose_name="days early",
                    ),
                ),
                (
                    "partition_late_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How far a row's partition can lie after that day.",
                        null=True,
                        verbose_name="days late",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "verbose_name": "historical dataset",
                "verbose_name_plural": "historical datasets",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalDimension",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                ("dataset", models.TextField(verbose_name="dataset")),
                (
                    "sql",
                    models.TextField(
                        help_text="A column of the dataset, or SQL over its columns.",
                        verbose_name="column or expression",
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[("category", "Category"), ("time", "Time"), ("number", "Number")],
                        default="category",
                        help_text="Categories are split and filtered by value, times by period, and numbers by size.",
                        max_length=20,
                        verbose_name="type",
                    ),
                ),
                (
                    "values",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="One stored value a line, with what people call it: 1 = online, 线上",
                        verbose_name="value names",
                    ),
                ),
                (
                    "stored_as",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("yyyyMMdd", "20260513"),
                            ("yyyyMM", "202605"),
                            ("yyyy-MM", "2026-05"),
                            ("epoch_s", "Seconds since 1970"),
                            ("epoch_ms", "Milliseconds since 1970"),
                        ],
                        help_text="For a time that is kept as text or as a number.",
                        max_length=20,
                        verbose_name="stored as",
                    ),
                ),
                (
                    "grain",
                    models.CharField(
                        blank=True,
                        choices=[("month", "Month")],
                        help_text="Choose Month if each row stands for a whole month.",
                        max_length=20,
                        verbose_name="grain",
                    ),
                ),
                (
                    "also",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Other datasets that hold the same dimension, one a line: dataset = column",
                        verbose_name="also in",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "verbose_name": "historical dimension",
                "verbose_name_plural": "historical dimensions",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalJoin",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "to",
                    models.TextField(help_text="Each row here has at most one row in that dataset.", verbose_name="to"),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=list,
                        help_text="One pair a line: a column here = a key column there.",
                        verbose_name="columns",
                    ),
                ),
                (
                    "as_of",
                    models.TextField(
                        blank=True,
                        help_text="For a history table: join the row that held on this date.",
                        verbose_name="as of",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="metrics.dataset",
                        verbose_name="dataset",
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
            ],
            options={
                "verbose_name": "historical join",
                "verbose_name_plural": "historical joins",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalMetric",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "unit",
                    models.TextField(
                        blank=True,
                        help_text="Such as CNY. Write percent for a fraction that is shown as a percentage.",
                        verbose_name="unit",
                    ),
                ),
                (
                    "better",
                    models.CharField(
                        blank=True,
                        choices=[("higher", "Higher"), ("lower", "Lower")],
                        help_text="What best and worst mean in a ranking. Left empty, AskData asks.",
                        max_length=20,
                        verbose_name="better when",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "verbose_name": "historical metric",
                "verbose_name_plural": "historical metrics",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalNamedPeriod",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "names",
                    models.JSONField(
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "dates",
                    models.JSONField(
                        default=list,
                        help_text="One year a line, with its first and last day: 2026 = 2026-06-01, 2026-06-20",
                        verbose_name="dates",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "verbose_name": "historical named period",
                "verbose_name_plural": "historical named periods",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalTerm",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "names",
                    models.JSONField(
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "definition",
                    models.TextField(
                        blank=True, help_text="What the term means, in plain words.", verbose_name="definition"
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "verbose_name": "historical term",
                "verbose_name_plural": "historical terms",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Join",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "to",
                    models.TextField(help_text="Each row here has at most one row in that dataset.", verbose_name="to"),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=list,
                        help_text="One pair a line: a column here = a key column there.",
                        verbose_name="columns",
                    ),
                ),
                (
                    "as_of",
                    models.TextField(
                        blank=True,
                        help_text="For a history table: join the row that held on this date.",
                        verbose_name="as of",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="joins",
                        to="metrics.dataset",
                        verbose_name="dataset",
                    ),
                ),
            ],
            options={
                "verbose_name": "join",
                "verbose_name_plural": "joins",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="KeyCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("dataset", models.TextField()),
                ("key", models.JSONField()),
                ("fault", models.CharField(blank=True, max_length=20)),
                ("sql", models.TextField(blank=True)),
                ("checked_at", models.DateTimeField(auto_now=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Metric",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "unit",
                    models.TextField(
                        blank=True,
                        help_text="Such as CNY. Write percent for a fraction that is shown as a percentage.",
                        verbose_name="unit",
                    ),
                ),
                (
                    "better",
                    models.CharField(
                        blank=True,
                        choices=[("higher", "Higher"), ("lower", "Lower")],
                        help_text="What best and worst mean in a ranking. Left empty, AskData asks.",
                        max_length=20,
                        verbose_name="better when",
                    ),
                ),
                (
                    "owners",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Data owners who may edit this metric and its calibers without owning the whole source.",
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owners",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "metric",
                "verbose_name_plural": "metrics",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="HistoricalCaliber",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("company_standard", "Company standard"),
                            ("department_standard", "Department standard"),
                            ("temporary", "Temporary"),
                        ],
                        default="company_standard",
                        help_text="Unless a question names a caliber, the highest level in force answers.",
                        max_length=30,
                        verbose_name="level",
                    ),
                ),
                (
                    "definition",
                    models.TextField(
                        blank=True,
                        help_text="In plain words. It is shown with every answer.",
                        verbose_name="definition",
                    ),
                ),
                (
                    "owner",
                    models.TextField(blank=True, help_text="Whom to ask about this caliber.", verbose_name="owner"),
                ),
                (
                    "department",
                    models.TextField(
                        blank=True,
                        help_text="A group. In a tie, its members get this caliber.",
                        verbose_name="department",
                    ),
                ),
                (
                    "expires",
                    models.DateField(
                        blank=True,
                        help_text="A temporary caliber needs one.",
                        null=True,
                        verbose_name="last day in force",
                    ),
                ),
                (
                    "dataset",
                    models.TextField(blank=True, help_text="The rows that are aggregated.", verbose_name="dataset"),
                ),
                (
                    "aggregate",
                    models.TextField(
                        blank=True,
                        help_text="One SQL expression, such as SUM(price * quantity).",
                        verbose_name="aggregate",
                    ),
                ),
                (
                    "filter",
                    models.TextField(
                        blank=True,
                        help_text="A SQL condition. Write dataset.column for a joined dataset.",
                        verbose_name="row filter",
                    ),
                ),
                (
                    "time",
                    models.TextField(
                        blank=True,
                        help_text="Periods apply to this. Without it, the figure is a current one.",
                        verbose_name="time dimension",
                    ),
                ),
                (
                    "formula",
                    models.TextField(
                        blank=True,
                        help_text="Instead of an aggregate: arithmetic over metrics, such as a / b.",
                        verbose_name="formula",
                    ),
                ),
                (
                    "over_time",
                    models.CharField(
                        blank=True,
                        choices=[("last", "Take the last date")],
                        help_text="For a balance or stock, which is never summed over days.",
                        max_length=20,
                        verbose_name="over time",
                    ),
                ),
                (
                    "whole_period",
                    models.BooleanField(
                        default=False,
                        help_text="For targets and budgets: this month means all of it.",
                        verbose_name="whole period",
                    ),
                ),
                (
                    "additive",
                    models.BooleanField(
                        default=True,
                        help_text="Turn off for a stored distinct count or ratio.",
                        verbose_name="rows can be added up",
                    ),
                ),
                (
                    "to_date",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("day", "Day"),
                            ("week", "Week"),
                            ("month", "Month"),
                            ("quarter", "Quarter"),
                            ("year", "Year"),
                        ],
                        max_length=20,
                        verbose_name="running total since the start of the",
                    ),
                ),
                (
                    "trailing_days",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="running total over days"),
                ),
                (
                    "default_period",
                    models.TextField(
                        blank=True,
                        help_text="Used when a question gives none, such as last 30 days.",
                        verbose_name="default period",
                    ),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                    "metric",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="metrics.metric",
                        verbose_name="metric",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical caliber",
                "verbose_name_plural": "historical calibers",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Caliber",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "name",
                    models.CharField(
                        help_text="Short and without spaces. Other definitions and the API refer to it.",
                        max_length=200,
                        verbose_name="identifier",
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("company_standard", "Company standard"),
                            ("department_standard", "Department standard"),
                            ("temporary", "Temporary"),
                        ],
                        default="company_standard",
                        help_text="Unless a question names a caliber, the highest level in force answers.",
                        max_length=30,
                        verbose_name="level",
                    ),
                ),
                (
                    "definition",
                    models.TextField(
                        blank=True,
                        help_text="In plain words. It is shown with every answer.",
                        verbose_name="definition",
                    ),
                ),
                (
                    "owner",
                    models.TextField(blank=True, help_text="Whom to ask about this caliber.", verbose_name="owner"),
                ),
                (
                    "department",
                    models.TextField(
                        blank=True,
                        help_text="A group. In a tie, its members get this caliber.",
                        verbose_name="department",
                    ),
                ),
                (
                    "expires",
                    models.DateField(
                        blank=True,
                        help_text="A temporary caliber needs one.",
                        null=True,
                        verbose_name="last day in force",
                    ),
                ),
                (
                    "dataset",
                    models.TextField(blank=True, help_text="The rows that are aggregated.", verbose_name="dataset"),
                ),
                (
                    "aggregate",
                    models.TextField(
                        blank=True,
                        help_text="One SQL expression, such as SUM(price * quantity).",
                        verbose_name="aggregate",
                    ),
                ),
                (
                    "filter",
                    models.TextField(
                        blank=True,
                        help_text="A SQL condition. Write dataset.column for a joined dataset.",
                        verbose_name="row filter",
                    ),
                ),
                (
                    "time",
                    models.TextField(
                        blank=True,
                        help_text="Periods apply to this. Without it, the figure is a current one.",
                        verbose_name="time dimension",
                    ),
                ),
                (
                    "formula",
                    models.TextField(
                        blank=True,
                        help_text="Instead of an aggregate: arithmetic over metrics, such as a / b.",
                        verbose_name="formula",
                    ),
                ),
                (
                    "over_time",
                    models.CharField(
                        blank=True,
                        choices=[("last", "Take the last date")],
                        help_text="For a balance or stock, which is never summed over days.",
                        max_length=20,
                        verbose_name="over time",
                    ),
                ),
                (
                    "whole_period",
                    models.BooleanField(
                        default=False,
                        help_text="For targets and budgets: this month means all of it.",
                        verbose_name="whole period",
                    ),
                ),
                (
                    "additive",
                    models.BooleanField(
                        default=True,
                        help_text="Turn off for a stored distinct count or ratio.",
                        verbose_name="rows can be added up",
                    ),
                ),
                (
                    "to_date",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("day", "Day"),
                            ("week", "Week"),
                            ("month", "Month"),
                            ("quarter", "Quarter"),
                            ("year", "Year"),
                        ],
                        max_length=20,
                        verbose_name="running total since the start of the",
                    ),
                ),
                (
                    "trailing_days",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="running total over days"),
                ),
                (
                    "default_period",
                    models.TextField(
                        blank=True,
                        help_text="Used when a question gives none, such as last 30 days.",
                        verbose_name="default period",
                    ),
                ),
                (
                    "metric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="calibers",
                        to="metrics.metric",
                        verbose_name="metric",
                    ),
                ),
            ],
            options={
                "verbose_name": "caliber",
                "verbose_name_plural": "calibers",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="NamedPeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "names",
                    models.JSONField(
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "dates",
                    models.JSONField(
                        default=list,
                        help_text="One year a line, with its first and last day: 2026 = 2026-06-01, 2026-06-20",
                        verbose_name="dates",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "named period",
                "verbose_name_plural": "named periods",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                (
                    "names",
                    models.JSONField(
                        default=list,
                        help_text="What people call it, one name a line. The first name in each language is its label.",
                        verbose_name="names",
                    ),
                ),
                (
                    "definition",
                    models.TextField(
                        blank=True, help_text="What the term means, in plain words.", verbose_name="definition"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "term",
                "verbose_name_plural": "terms",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="HistoricalCondition",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("history_change_reason", models.TextField(null=True)),
                ("dimension", models.TextField(verbose_name="dimension")),
                (
                    "op",
                    models.CharField(
                        choices=[
                            ("in", "is one of"),
                            ("not_in", "is none of"),
                            ("gt", "is more than"),
                            ("gte", "is at least"),
                            ("lt", "is less than"),
                            ("lte", "is at most"),
                            ("contains", "contains"),
                            ("not_contains", "does not contain"),
                        ],
                        default="in",
                        max_length=20,
                        verbose_name="comparison",
                    ),
                ),
                (
                    "values",
                    models.JSONField(default=list, help_text="As they are stored, one a line.", verbose_name="values"),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                    "term",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="metrics.term",
                        verbose_name="term",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical condition",
                "verbose_name_plural": "historical conditions",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Condition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=2147483647, editable=False)),
                ("dimension", models.TextField(verbose_name="dimension")),
                (
                    "op",
                    models.CharField(
                        choices=[
                            ("in", "is one of"),
                            ("not_in", "is none of"),
                            ("gt", "is more than"),
                            ("gte", "is at least"),
                            ("lt", "is less than"),
                            ("lte", "is at most"),
                            ("contains", "contains"),
                            ("not_contains", "does not contain"),
                        ],
                        default="in",
                        max_length=20,
                        verbose_name="comparison",
                    ),
                ),
                (
                    "values",
                    models.JSONField(default=list, help_text="As they are stored, one a line.", verbose_name="values"),
                ),
                (
                    "term",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="where",
                        to="metrics.term",
                        verbose_name="term",
                    ),
                ),
            ],
            options={
                "verbose_name": "condition",
                "verbose_name_plural": "conditions",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ValueList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64)),
                ("packed", models.BinaryField()),
                ("partial", models.BooleanField()),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_dataset_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="dimension",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_dimension_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="keycheck",
            constraint=models.UniqueConstraint(fields=("source", "dataset"), name="one_check_of_a_dataset"),
        ),
        migrations.AddConstraint(
            model_name="metric",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_metric_of_a_name"),
        ),
        migrations.AddIndex(
            model_name="valuelist",
            index=models.Index(fields=["source", "changed_at"], name="changes_of_value_lists"),
        ),
        migrations.AddConstraint(
            model_name="valuelist",
            constraint=models.UniqueConstraint(fields=("source", "fingerprint"), name="one_list_of_a_query"),
        ),
    ]
