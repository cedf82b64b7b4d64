from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [("addon", "0001_initial"), ("addon", "0002_shout")]
    operations = [
        migrations.CreateModel("Note", [("id", models.AutoField(primary_key=True)), ("body", models.TextField())]),
    ]
