import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import agents.models.embeddings
import agents.models.outside
import agents.models.routes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("metadata", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelEndpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("encrypted_key", models.TextField(blank=True, editable=False)),
                ("name", models.SlugField(allow_unicode=True, max_length=100, unique=True, verbose_name="name")),
                (
                    "url",
                    models.CharField(
                        help_text="The base URL of an OpenAI-compatible API, such as http://localhost:11434/v1.",
                        max_length=500,
                        validators=[agents.models.routes.validate_base_url],
                        verbose_name="URL",
                    ),
                ),
            ],
            options={
                "verbose_name": "model endpoint",
                "verbose_name_plural": "model endpoints",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="OutsideServer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("encrypted_key", models.TextField(blank=True, editable=False)),
                (
                    "name",
                    models.CharField(
                        help_text="Skills call its tools by this name, and answers show it.",
                        max_length=40,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9_]*\\Z", "A name holds only small letters, digits and _."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        help_text="Its streamable HTTP endpoint. Changing it turns all its tools off.",
                        max_length=500,
                        validators=[agents.models.outside.validate_server_url],
                        verbose_name="URL",
                    ),
                ),
                (
                    "timeout",
                    models.FloatField(
                        default=10,
                        help_text="For one call, from connecting to the last byte.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="time limit (s)",
                    ),
                ),
                ("tested_at", models.DateTimeField(editable=False, null=True, verbose_name="last passed the test")),
            ],
            options={
                "verbose_name": "outside server",
                "verbose_name_plural": "outside servers",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Prompt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        max_length=100,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9_]*\\Z", "A name holds only small letters, digits and _."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                ("version", models.PositiveIntegerField(default=1, editable=False, verbose_name="version")),
                ("based_on", models.TextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name": "prompt",
                "verbose_name_plural": "prompts",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        max_length=100,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9_]*\\Z", "A name holds only small letters, digits and _."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                ("version", models.PositiveIntegerField(default=1, editable=False, verbose_name="version")),
                ("based_on", models.TextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name": "skill",
                "verbose_name_plural": "skills",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=100)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("is_deleted", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "conversation",
                "verbose_name_plural": "conversations",
                "ordering": ["-updated_at"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(editable=False, unique=True)),
                ("name", models.TextField(editable=False, verbose_name="file")),
                ("title", models.CharField(editable=False, max_length=200, verbose_name="title")),
                (
                    "kind",
                    models.CharField(
                        choices=[("file", "file"), ("confirmed_answer", "confirmed answer")],
                        default="file",
                        editable=False,
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64)),
                ("stamp", models.PositiveIntegerField(default=0, editable=False)),
                ("pages_without_text", models.JSONField(default=list, editable=False)),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name="updated at"),
                ),
                (
                    "everyone",
                    models.BooleanField(
                        default=False,
                        help_text="Everyone who can sign in may read it, whatever their groups.",
                        verbose_name="open to everyone",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Their members get answers from it. With no group, only superusers do.",
                        related_name="documents",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "owners",
                    models.ManyToManyField(
                        blank=True,
                        help_text="They may read, share, replace and delete it in the admin.",
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owners",
                    ),
                ),
            ],
            options={
                "verbose_name": "document",
                "verbose_name_plural": "documents",
                "ordering": ["title", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("shelf", models.CharField(max_length=100)),
                ("model", models.CharField(max_length=200)),
                ("digest", models.CharField(max_length=32)),
                ("size", models.PositiveIntegerField()),
                ("vector", agents.models.embeddings.VectorField()),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("shelf", "model", "digest"), name="one_vector_a_passage")
                ],
            },
        ),
        migrations.CreateModel(
            name="HistoricalPrompt",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        db_index=True,
                        max_length=100,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9_]*\\Z", "A name holds only small letters, digits and _."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                ("version", models.PositiveIntegerField(default=1, editable=False, verbose_name="version")),
                ("based_on", models.TextField(blank=True, editable=False)),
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
            ],
            options={
                "verbose_name": "historical prompt",
                "verbose_name_plural": "historical prompts",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalSkill",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        db_index=True,
                        max_length=100,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z][a-z0-9_]*\\Z", "A name holds only small letters, digits and _."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                ("version", models.PositiveIntegerField(default=1, editable=False, verbose_name="version")),
                ("based_on", models.TextField(blank=True, editable=False)),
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
            ],
            options={
                "verbose_name": "historical skill",
                "verbose_name_plural": "historical skills",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(max_length=600, verbose_name="lesson")),
                ("tables", models.JSONField(default=list, verbose_name="tables")),
                ("times", models.PositiveIntegerField(default=0, editable=False, verbose_name="times learned")),
                ("changed_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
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
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "lesson",
                "verbose_name_plural": "lessons",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("caliber", "caliber"), ("meaning", "meaning")], max_length=10)),
                ("subject", models.TextField()),
                ("content", models.JSONField()),
                ("description", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="metadata.source"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "memory",
                "verbose_name_plural": "memories",
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ModelAllowance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "tokens_a_day",
                    models.PositiveBigIntegerField(
                        blank=True,
                        help_text="0 is no limit. Left empty, the server's setting applies.",
                        null=True,
                        verbose_name="tokens a day",
                    ),
                ),
                (
                    "calls_a_minute",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="0 is no limit. Left empty, the server's setting applies.",
                        null=True,
                        verbose_name="model calls a minute",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "model budget",
                "verbose_name_plural": "model budgets",
            },
        ),
        migrations.CreateModel(
            name="ModelCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="time")),
                ("conversation", models.UUIDField(db_index=True, null=True, verbose_name="conversation")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("dispatch", "Dispatch"),
                            ("plan", "Plan"),
                            ("sql", "SQL"),
                            ("analysis", "Analysis"),
                            ("judge", "Judge"),
                            ("embed", "Embed"),
                            ("rerank", "Rerank"),
                        ],
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                ("endpoint", models.CharField(blank=True, max_length=100, verbose_name="endpoint")),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                ("input_tokens", models.PositiveBigIntegerField(default=0, verbose_name="input tokens")),
                ("output_tokens", models.PositiveBigIntegerField(default=0, verbose_name="output tokens")),
                ("is_estimate", models.BooleanField(default=False, verbose_name="tokens are estimated")),
                ("cost", models.DecimalField(decimal_places=10, default=0, max_digits=20, verbose_name="cost")),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                ("milliseconds", models.PositiveIntegerField(default=0, verbose_name="time taken (ms)")),
                ("code", models.CharField(blank=True, max_length=30, verbose_name="error code")),
                ("error", models.TextField(blank=True, verbose_name="error")),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "model call",
                "verbose_name_plural": "model usage",
                "ordering": ["-at"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="HistoricalModelRoute",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("dispatch", "Dispatch"),
                            ("plan", "Plan"),
                            ("sql", "SQL"),
                            ("analysis", "Analysis"),
                            ("judge", "Judge"),
                            ("embed", "Embed"),
                            ("rerank", "Rerank"),
                        ],
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                (
                    "is_fallback",
                    models.BooleanField(
                        default=False,
                        help_text="Used only when the role's first model is not available.",
                        verbose_name="fallback",
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        help_text="The name that the endpoint knows it by.", max_length=200, verbose_name="model"
                    ),
                ),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        help_text="Left empty, it is 0.1 for dispatch, 0.4 for analysis and 0 for the rest.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                        verbose_name="temperature",
                    ),
                ),
                (
                    "context_limit",
                    models.PositiveIntegerField(
                        default=16384,
                        help_text="The prompt and the reply together.",
                        verbose_name="context limit (tokens)",
                    ),
                ),
                (
                    "reply_limit",
                    models.PositiveIntegerField(
                        default=4096,
                        help_text="A model's reasoning counts as part of its reply.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="reply limit (tokens)",
                    ),
                ),
                (
                    "timeout",
                    models.FloatField(
                        default=60.0,
                        help_text="For one call, with all its retries.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(600),
                        ],
                        verbose_name="time limit (s)",
                    ),
                ),
                (
                    "input_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price of a million input tokens",
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price of a million output tokens",
                    ),
                ),
                (
                    "response_format",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("json_schema", "JSON Schema"),
                            ("json_object", "JSON mode"),
                            ("", "Only through the prompt"),
                        ],
                        default="json_schema",
                        max_length=20,
                        verbose_name="structured replies",
                    ),
                ),
                (
                    "reply_limit_field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("max_tokens", "max_tokens"),
                            ("max_completion_tokens", "max_completion_tokens"),
                            ("", "Not sent"),
                        ],
                        default="max_tokens",
                        max_length=30,
                        verbose_name="parameter for the reply limit",
                    ),
                ),
                ("takes_temperature", models.BooleanField(default=True, verbose_name="takes a temperature")),
                ("streams", models.BooleanField(default=True, verbose_name="streams its replies")),
                ("streams_usage", models.BooleanField(default=True, verbose_name="counts tokens in a stream")),
                (
                    "batch_size",
                    models.PositiveSmallIntegerField(
                        default=64,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="texts in one embedding request",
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
                    "endpoint",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="agents.modelendpoint",
                        verbose_name="endpoint",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical model route",
                "verbose_name_plural": "historical model routes",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="ModelRoute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("dispatch", "Dispatch"),
                            ("plan", "Plan"),
                            ("sql", "SQL"),
                            ("analysis", "Analysis"),
                            ("judge", "Judge"),
                            ("embed", "Embed"),
                            ("rerank", "Rerank"),
                        ],
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                (
                    "is_fallback",
                    models.BooleanField(
                        default=False,
                        help_text="Used only when the role's first model is not available.",
                        verbose_name="fallback",
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        help_text="The name that the endpoint knows it by.", max_length=200, verbose_name="model"
                    ),
                ),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        help_text="Left empty, it is 0.1 for dispatch, 0.4 for analysis and 0 for the rest.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                        verbose_name="temperature",
                    ),
                ),
                (
                    "context_limit",
                    models.PositiveIntegerField(
                        default=16384,
                        help_text="The prompt and the reply together.",
                        verbose_name="context limit (tokens)",
                    ),
                ),
                (
                    "reply_limit",
                    models.PositiveIntegerField(
                        default=4096,
                        help_text="A model's reasoning counts as part of its reply.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="reply limit (tokens)",
                    ),
                ),
                (
                    "timeout",
                    models.FloatField(
                        default=60.0,
                        help_text="For one call, with all its retries.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(600),
                        ],
                        verbose_name="time limit (s)",
                    ),
                ),
                (
                    "input_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price of a million input tokens",
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="price of a million output tokens",
                    ),
                ),
                (
                    "response_format",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("json_schema", "JSON Schema"),
                            ("json_object", "JSON mode"),
                            ("", "Only through the prompt"),
                        ],
                        default="json_schema",
                        max_length=20,
                        verbose_name="structured replies",
                    ),
                ),
                (
                    "reply_limit_field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("max_tokens", "max_tokens"),
                            ("max_completion_tokens", "max_completion_tokens"),
                            ("", "Not sent"),
                        ],
                        default="max_tokens",
                        max_length=30,
                        verbose_name="parameter for the reply limit",
                    ),
                ),
                ("takes_temperature", models.BooleanField(default=True, verbose_name="takes a temperature")),
                ("streams", models.BooleanField(default=True, verbose_name="streams its replies")),
                ("streams_usage", models.BooleanField(default=True, verbose_name="counts tokens in a stream")),
                (
                    "batch_size",
                    models.PositiveSmallIntegerField(
                        default=64,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="texts in one embedding request",
                    ),
                ),
                ("tested_at", models.DateTimeField(editable=False, null=True, verbose_name="last passed the test")),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="routes",
                        to="agents.modelendpoint",
                        verbose_name="endpoint",
                    ),
                ),
            ],
            options={
                "verbose_name": "model route",
                "verbose_name_plural": "model routes",
                "ordering": ["role", "is_fallback"],
            },
        ),
        migrations.CreateModel(
            name="OutsideTool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=128, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                ("input_schema", models.TextField(blank=True)),
                ("output_schema", models.TextField(blank=True)),
                ("claims_read_only", models.BooleanField(default=False, verbose_name="says that it only reads")),
                ("is_offered", models.BooleanField(default=True)),
                ("has_changed", models.BooleanField(default=False)),
                (
                    "is_picked",
                    models.BooleanField(
                        default=False,
                        help_text="Pick only tools that change nothing: a question calls them without asking first.",
                        verbose_name="skills may use it",
                    ),
                ),
                (
                    "model_may_call",
                    models.BooleanField(
                        default=False,
                        help_text="With no skill, and with any arguments that the model or the asker chooses.",
                        verbose_name="a model may also call it",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="They see all that it replies, whatever their grants. With no group, only superusers may use it.",
                        related_name="+",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tools",
                        to="agents.outsideserver",
                        verbose_name="outside server",
                    ),
                ),
            ],
            options={
                "verbose_name": "outside tool",
                "verbose_name_plural": "outside tools",
                "ordering": ["server__name", "name"],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("heading", models.TextField(blank=True)),
                ("page", models.PositiveIntegerField(null=True)),
                ("text", models.TextField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="passages", to="agents.document"
                    ),
                ),
            ],
            options={
                "ordering": ["document_id", "position"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(unique=True, verbose_name="number")),
                ("content", models.JSONField(verbose_name="content")),
                ("digest", models.CharField(max_length=64)),
                ("note", models.TextField(blank=True, verbose_name="note")),
                ("published_at", models.DateTimeField(auto_now_add=True, verbose_name="published at")),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="published by",
                    ),
                ),
            ],
            options={
                "verbose_name": "release",
                "verbose_name_plural": "releases",
                "ordering": ["-number"],
                "permissions": [("publish_release", "Can publish a release")],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="SavedRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "purpose",
                    models.CharField(
                        choices=[("draft", "Draft"), ("approved", "Approved"), ("pin", "Pin"), ("link", "Link")],
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("question", models.TextField(max_length=4000, verbose_name="question")),
                ("sql", models.TextField(blank=True, verbose_name="SQL")),
                ("request", models.JSONField(blank=True, null=True, verbose_name="typed request")),
                ("recipe", models.JSONField(editable=False, null=True)),
                ("turn", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "note",
                    models.TextField(
                        blank=True, help_text="It is shown with each answer.", max_length=1000, verbose_name="note"
                    ),
                ),
                ("keywords", models.JSONField(default=list, editable=False)),
                ("tables", models.JSONField(default=list, editable=False)),
                ("times", models.PositiveIntegerField(default=0, editable=False, verbose_name="times asked")),
                ("is_reviewed", models.BooleanField(default=False, editable=False, verbose_name="reviewed")),
                ("changed_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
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
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ApprovedQuery",
            fields=[],
            options={
                "verbose_name": "approved query",
                "verbose_name_plural": "approved queries",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("agents.savedrequest",),
        ),
        migrations.CreateModel(
            name="DraftQuery",
            fields=[],
            options={
                "verbose_name": "learned query",
                "verbose_name_plural": "learned queries",
                "proxy": True,
                "default_permissions": ["view", "delete"],
                "indexes": [],
                "constraints": [],
            },
            bases=("agents.savedrequest",),
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.CharField(
                        editable=False, max_length=32, primary_key=True, serialize=False, verbose_name="trace id"
                    ),
                ),
                ("source", models.CharField(blank=True, max_length=100, verbose_name="source")),
                ("access", models.CharField(blank=True, max_length=64)),
                (
                    "started_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="started"),
                ),
                ("status", models.CharField(blank=True, max_length=30, verbose_name="status")),
                ("milliseconds", models.PositiveBigIntegerField(default=0, verbose_name="time (ms)")),
                ("tokens", models.PositiveBigIntegerField(default=0, verbose_name="tokens")),
                ("spans", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "trace",
                "verbose_name_plural": "traces",
                "ordering": ["-started_at"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("context", models.JSONField()),
                ("answer", models.JSONField(null=True)),
                ("access", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("source", models.CharField(blank=True, max_length=100)),
                ("status", models.CharField(blank=True, max_length=30)),
                ("rung", models.PositiveSmallIntegerField(null=True)),
                ("is_helpful", models.BooleanField(null=True)),
                ("chart", models.CharField(blank=True, max_length=20)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="agents.conversation"
                    ),
                ),
            ],
            options={
                "verbose_name": "turn",
                "verbose_name_plural": "turns",
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ReviewItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("caliber_change", "caliber change"),
                            ("feedback", "feedback"),
                            ("bot_reply", "bot reply"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "waiting"), ("accepted", "accepted"), ("rejected", "rejected")],
                        default="open",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=200, verbose_name="about")),
                ("text", models.TextField(verbose_name="message")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="sent at")),
                ("resolution", models.TextField(blank=True, verbose_name="resolution")),
                ("reviewed_at", models.DateTimeField(null=True, verbose_name="reviewed at")),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="sent by",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="reviewed by",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="metadata.source",
                        verbose_name="source",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reviews",
                        to="agents.turn",
                    ),
                ),
            ],
            options={
                "verbose_name": "review item",
                "verbose_name_plural": "review queue",
                "ordering": ["-created_at"],
                "default_permissions": ["view", "change"],
            },
        ),
        migrations.CreateModel(
            name="UnreadWord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("words", models.CharField(max_length=60, verbose_name="words")),
                ("count", models.PositiveIntegerField(default=0, verbose_name="times asked")),
                ("last_asked", models.DateTimeField(auto_now=True, verbose_name="last asked")),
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
                "verbose_name": "unread word",
                "verbose_name_plural": "unread words",
                "ordering": ["-count", "words"],
            },
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["user", "-updated_at"], name="agents_conv_user_id_a69c62_idx"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(fields=("user", "source", "kind", "subject"), name="one_memory_of_each"),
        ),
        migrations.AddIndex(
            model_name="modelcall",
            index=models.Index(fields=["user", "at"], name="agents_mode_user_id_42ecbd_idx"),
        ),
        migrations.AddConstraint(
            model_name="modelroute",
            constraint=models.UniqueConstraint(
                fields=("role", "is_fallback"),
                name="one_route_and_one_fallback",
                violation_error_message="A role has one first model and one fallback. Edit the one that exists.",
            ),
        ),
        migrations.AddConstraint(
            model_name="outsidetool",
            constraint=models.UniqueConstraint(fields=("server", "name"), name="one_outside_tool_by_name"),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(fields=("document", "position"), name="one_passage_a_position"),
        ),
        migrations.AddIndex(
            model_name="savedrequest",
            index=models.Index(fields=["user", "source", "purpose"], name="saved_requests_of_a_user"),
        ),
        migrations.AddConstraint(
            model_name="unreadword",
            constraint=models.UniqueConstraint(fields=("source", "words"), name="one_count_of_each_word"),
        ),
    ]
