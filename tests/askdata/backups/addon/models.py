import os

from django.db import models


class Note(models.Model):
    id = models.AutoField(primary_key=True)
    text = models.TextField(db_column={"first": "text", "later": "body"}[os.environ["ADDON_VERSION"]])

    def __str__(self):
        return self.text
