import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import metadata.language


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("metadata", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="GoldenCase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=150, verbose_name="case id")),
                ("turns", models.JSONField(verbose_name="questions")),
                (
                    "today",
                    models.DateField(
                        default=django.utils.timezone.localdate,
                        help_text="The day that relative periods count from.",
                        verbose_name="today",
                    ),
                ),
                ("asker", models.JSONField(blank=True, null=True, verbose_name="asker")),
                (
                    "expect",
                    models.CharField(
                        choices=[
                            ("rows", "These rows"),
                            ("answer", "An answer, whatever its rows"),
                            ("clarification", "A question back"),
                            ("refusal", "A refusal"),
                            ("no_number", "Anything but a figure"),
                        ],
                        default="rows",
                        max_length=20,
                        verbose_name="expected",
                    ),
                ),
                (
                    "intent",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("data", "A question about data"),
                            ("caliber", "What a metric or term means"),
                            ("knowledge", "A policy or procedure"),
                            ("caliber_change", "A request to change a caliber"),
                            ("chat", "Small talk"),
                            ("out_of_scope", "Out of scope"),
                        ],
                        max_length=20,
                        verbose_name="intent",
                    ),
                ),
                ("calibers", models.JSONField(blank=True, default=list, verbose_name="calibers")),
                (
                    "sql",
                    models.TextField(
                        blank=True,
                        help_text="It runs beside the answer, so new data does not break the case.",
                        verbose_name="reference SQL",
                    ),
                ),
                ("rows", models.JSONField(blank=True, null=True, verbose_name="expected rows")),
                ("ordered", models.BooleanField(default=False, verbose_name="the order of the rows counts")),
                ("kind", models.CharField(blank=True, max_length=50, verbose_name="kind")),
                ("lang", models.CharField(blank=True, max_length=10, verbose_name="language")),
                ("tags", models.JSONField(blank=True, default=list, verbose_name="tags")),
                (
                    "difficulty",
                    models.CharField(
                        blank=True,
                        choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                        max_length=10,
                        verbose_name="difficulty",
                    ),
                ),
                ("why", models.TextField(blank=True, verbose_name="note")),
                ("is_enabled", models.BooleanField(default=True, verbose_name="in use")),
                ("is_confined", models.BooleanField(default=False, editable=False)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
            ],
            options={
                "verbose_name": "golden case",
                "verbose_name_plural": "golden cases",
                "ordering": ["source", "key"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("gate", "Before publishing"),
                            ("manual", "On request"),
                            ("nightly", "Nightly"),
                            ("baseline", "For comparison"),
                            ("replay", "Replay of real questions"),
                        ],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("candidate", models.JSONField(null=True)),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("base", models.PositiveIntegerField(null=True)),
                ("release", models.PositiveIntegerField(db_index=True, null=True, verbose_name="release")),
                ("grants", models.JSONField(default=dict)),
                ("is_from_bundle", models.BooleanField(default=False)),
                (
                    "repeats",
                    models.PositiveSmallIntegerField(default=3, verbose_name="tries of a case that a model got wrong"),
                ),
                ("note", models.TextField(blank=True, verbose_name="note")),
                ("language", models.CharField(default=metadata.language.current_language, max_length=2)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="started")),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                ("is_cancelled", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="started by",
                    ),
                ),
                (
                    "baseline",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="evaluation.run"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="metadata.job"
                    ),
                ),
            ],
            options={
                "verbose_name": "evaluation run",
                "verbose_name_plural": "evaluation runs",
                "ordering": ["-pk"],
                "default_permissions": ["view", "add"],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=150, verbose_name="case id")),
                ("digest", models.CharField(max_length=32)),
                ("asked", models.JSONField(default=list)),
                ("tags", models.JSONField(default=list, verbose_name="tags")),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("passed", "Passed"),
                            ("wrong", "Wrong"),
                            ("declined", "Declined"),
                            ("failed", "Failed"),
                            ("broken", "Broken case"),
                            ("changed", "Changed"),
                        ],
                        max_length=10,
                        verbose_name="verdict",
                    ),
                ),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("is_regression", models.BooleanField(default=False, verbose_name="got worse")),
                ("replaced_case", models.JSONField(null=True)),
                ("accepted_digest", models.CharField(blank=True, max_length=32)),
                ("intent", models.BooleanField(null=True, verbose_name="intent")),
                ("result", models.BooleanField(null=True, verbose_name="SQL and result")),
                ("faithfulness", models.BooleanField(null=True, verbose_name="faithfulness of the text")),
                ("multi_turn", models.BooleanField(null=True, verbose_name="multi-turn behaviour")),
                ("judged", models.JSONField(default=dict)),
                ("is_exact", models.BooleanField(default=True)),
                ("answers", models.JSONField(default=list)),
                ("reference_sql", models.TextField(blank=True, verbose_name="reference SQL")),
                ("reference_rows", models.JSONField(null=True)),
                ("reference_error", models.TextField(blank=True)),
                ("access", models.CharField(blank=True, max_length=64)),
                ("reference_access", models.CharField(blank=True, max_length=64)),
                ("used", models.JSONField(default=list)),
                ("rung", models.PositiveSmallIntegerField(default=5, verbose_name="rung")),
                ("trace_id", models.CharField(blank=True, max_length=32, verbose_name="trace id")),
                ("tries", models.PositiveSmallIntegerField(default=1, verbose_name="tries")),
                ("passes", models.PositiveSmallIntegerField(default=0, verbose_name="passes")),
                ("milliseconds", models.PositiveIntegerField(default=0, verbose_name="time (ms)")),
                ("model_calls", models.PositiveIntegerField(default=0, verbose_name="model calls")),
                ("tokens", models.PositiveBigIntegerField(default=0, verbose_name="tokens")),
                ("cost", models.DecimalField(decimal_places=10, default=0, max_digits=20, verbose_name="cost")),
                (
                    "before",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evaluation.result",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="results",
                        to="evaluation.goldencase",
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
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="results", to="evaluation.run"
                    ),
                ),
            ],
            options={
                "verbose_name": "result of a case",
                "verbose_name_plural": "results of cases",
                "ordering": ["pk"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("accept", "Accepted as intended"),
                            ("override", "Overrode the gate"),
                            ("rollback", "Rolled back"),
                        ],
                        max_length=10,
                        verbose_name="decision",
                    ),
                ),
                ("cases", models.JSONField(default=list, verbose_name="golden cases")),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("release", models.PositiveIntegerField(null=True, verbose_name="release")),
                ("restored", models.PositiveIntegerField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="decided by",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="evaluation.run",
                        verbose_name="evaluation run",
                    ),
                ),
            ],
            options={
                "verbose_name": "release decision",
                "verbose_name_plural": "release decisions",
                "ordering": ["-pk"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Dashboard",
            fields=[],
            options={
                "verbose_name": "quality dashboard",
                "verbose_name_plural": "quality dashboard",
                "proxy": True,
                "default_permissions": ["view"],
                "indexes": [],
                "constraints": [],
            },
            bases=("evaluation.run",),
        ),
        migrations.AddConstraint(
            model_name="goldencase",
            constraint=models.UniqueConstraint(fields=("source", "key"), name="one_case_with_an_id"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("run", "source", "key"), name="one_result_a_case"),
        ),
    ]
