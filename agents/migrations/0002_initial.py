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
        migrations.AddField(
            model_name="lesson",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="user",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="metadata.source"
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="memories", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="modelallowance",
            name="user",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AddField(
            model_name="modelcall",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AddField(
            model_name="historicalmodelroute",
            name="endpoint",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="agents.modelendpoint",
                verbose_name="endpoint",
            ),
        ),
        migrations.AddField(
            model_name="modelroute",
            name="endpoint",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="routes",
                to="agents.modelendpoint",
                verbose_name="endpoint",
            ),
        ),
        migrations.AddField(
            model_name="outsidetool",
            name="groups",
            field=models.ManyToManyField(
                blank=True,
                help_text="They see all that it replies, whatever their grants. With no group, only superusers may use it.",
                related_name="+",
                to="auth.group",
                verbose_name="groups",
            ),
        ),
        migrations.AddField(
            model_name="outsidetool",
            name="server",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tools",
                to="agents.outsideserver",
                verbose_name="outside server",
            ),
        ),
        migrations.AddField(
            model_name="passage",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="passages", to="agents.document"
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="published by",
            ),
        ),
        migrations.AddField(
            model_name="reviewitem",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="sent by",
            ),
        ),
        migrations.AddField(
            model_name="reviewitem",
            name="reviewer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="reviewed by",
            ),
        ),
        migrations.AddField(
            model_name="reviewitem",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.AddField(
            model_name="savedrequest",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.AddField(
            model_name="savedrequest",
            name="user",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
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
        migrations.AddField(
            model_name="trace",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="conversation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="agents.conversation"
            ),
        ),
        migrations.AddField(
            model_name="reviewitem",
            name="turn",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="reviews",
                to="agents.turn",
            ),
        ),
        migrations.AddField(
            model_name="unreadword",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="metadata.source",
                verbose_name="source",
            ),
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
