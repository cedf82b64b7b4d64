import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("metadata", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("encrypted_key", models.TextField(blank=True, editable=False)),
                ("name", models.SlugField(max_length=100, unique=True, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("webhook", "Signed webhook"), ("feishu", "Feishu")],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        blank=True,
                        help_text="For a webhook, where replies are posted. For Feishu, empty unless you use Lark or your own host.",
                        max_length=500,
                        verbose_name="URL",
                    ),
                ),
                (
                    "app_id",
                    models.CharField(blank=True, help_text="Only for Feishu.", max_length=100, verbose_name="app ID"),
                ),
                (
                    "reviews_group_replies",
                    models.BooleanField(
                        default=True,
                        help_text="Without review, everyone in a group sees whatever the asker may see.",
                        verbose_name="review replies to groups",
                    ),
                ),
                ("is_enabled", models.BooleanField(default=True, verbose_name="enabled")),
            ],
            options={
                "verbose_name": "bot",
                "verbose_name_plural": "bots",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="KeyDigest",
            fields=[
                ("setting", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("digest", models.CharField(max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("hint", models.CharField(editable=False, max_length=12, verbose_name="starts with")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="expires")),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="What the token is for.", max_length=100, verbose_name="name"
                    ),
                ),
                ("last_used_at", models.DateTimeField(editable=False, null=True, verbose_name="last used")),
                ("revoked_at", models.DateTimeField(editable=False, null=True, verbose_name="revoked")),
                (
                    "may_explore",
                    models.BooleanField(
                        default=True,
                        help_text="Read schemas, definitions, lineage, tasks and documents.",
                        verbose_name="metadata scope",
                    ),
                ),
                (
                    "may_query",
                    models.BooleanField(
                        default=True,
                        help_text="Ask questions and run queries, and so read the warehouse's rows.",
                        verbose_name="query scope",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL, verbose_name="user"
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
                "verbose_name_plural": "API tokens",
            },
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("hint", models.CharField(editable=False, max_length=12, verbose_name="starts with")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="expires")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL, verbose_name="user"
                    ),
                ),
            ],
            options={
                "verbose_name": "sign-in link",
                "verbose_name_plural": "sign-in links",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sender",
                    models.CharField(help_text="As the platform sends it.", max_length=200, verbose_name="sender ID"),
                ),
                ("name", models.CharField(blank=True, editable=False, max_length=200, verbose_name="name in the chat")),
                ("last_seen", models.DateTimeField(editable=False, null=True, verbose_name="last message")),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to="askdata.bot",
                        verbose_name="bot",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        help_text="The sender asks with this user's access. Check the ID, since anyone can choose a name.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "chat identity",
                "verbose_name_plural": "chat identities",
                "ordering": ["-pk"],
                "constraints": [models.UniqueConstraint(fields=("bot", "sender"), name="one_identity_a_sender")],
            },
        ),
        migrations.CreateModel(
            name="ProviderAccount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "issuer",
                    models.CharField(
                        help_text="The value of ASKDATA_OIDC_ISSUER.", max_length=500, verbose_name="issuer"
                    ),
                ),
                (
                    "subject",
                    models.CharField(
                        help_text="The sub claim. Whoever has it signs in as this user.",
                        max_length=255,
                        verbose_name="ID at the provider",
                    ),
                ),
                ("attributes", models.JSONField(default=list, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        editable=False, related_name="+", to="auth.group", verbose_name="groups from the provider"
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="provider_account",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "single sign-on account",
                "verbose_name_plural": "single sign-on accounts",
                "constraints": [models.UniqueConstraint(fields=("issuer", "subject"), name="one_user_for_a_subject")],
            },
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("message_id", models.CharField(max_length=200)),
                ("sender", models.CharField(max_length=200)),
                ("chat", models.CharField(max_length=200, verbose_name="chat")),
                ("thread", models.CharField(blank=True, max_length=200)),
                ("is_group", models.BooleanField(verbose_name="in a group")),
                ("question", models.TextField()),
                ("received_at", models.DateTimeField(auto_now_add=True, verbose_name="received")),
                ("access", models.CharField(blank=True, max_length=64)),
                ("answer", models.JSONField(null=True)),
                ("reply", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("received", "being answered"),
                            ("held", "waiting for review"),
                            ("sending", "being sent"),
                            ("sent", "sent"),
                            ("rejected", "rejected"),
                            ("withheld", "withheld"),
                            ("failed", "failed"),
                        ],
                        db_index=True,
                        default="received",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("confirmed", models.JSONField(default=dict)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tickets",
                        to="askdata.bot",
                        verbose_name="bot",
                    ),
                ),
                (
                    "document",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="agents.document",
                        verbose_name="confirmed answer",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="metadata.job"
                    ),
                ),
                (
                    "review",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="agents.reviewitem",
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
                (
                    "turn",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="agents.turn"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="asked by",
                    ),
                ),
            ],
            options={
                "verbose_name": "ticket",
                "verbose_name_plural": "tickets",
                "ordering": ["-pk"],
                "default_permissions": ["view", "change"],
                "indexes": [
                    models.Index(fields=["bot", "sender", "chat", "thread"], name="askdata_tic_bot_id_2be09c_idx")
                ],
                "constraints": [models.UniqueConstraint(fields=("bot", "message_id"), name="one_ticket_a_message")],
            },
        ),
    ]
