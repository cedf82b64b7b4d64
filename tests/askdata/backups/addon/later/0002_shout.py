from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("addon", "0001_initial")]
    operations = [
        migrations.RenameField("Note", "text", "body"),
        migrations.RunSQL("UPDATE addon_note SET body = upper(body)"),
    ]
