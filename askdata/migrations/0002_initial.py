import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("askdata", "0001_initial"),
        ("metadata", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="ticket",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="metadata.job"
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="review",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="agents.reviewitem"
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="metadata.source",
                verbose_name="source",
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="turn",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="agents.turn"
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="asked by",
            ),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("bot", "sender"), name="one_identity_a_sender"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["bot", "sender", "chat", "thread"], name="askdata_tic_bot_id_2be09c_idx"),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(fields=("bot", "message_id"), name="one_ticket_a_message"),
        ),
    ]
