"""What was last found in the data. Like snapshots, this stays outside releases, so that it counts at once."""

from django.db import models

from metrics.models.draft import source_field


class KeyCheck(models.Model):
    """The latest check of a published dataset's key."""

    source = source_field()
    dataset = models.TextField()
    key = models.JSONField()
    fault = models.CharField(max_length=20, blank=True)  # a `metrics.keys.Fault`; empty for a pass
    sql = models.TextField(blank=True)  # lists the keys at fault
    checked_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "dataset"], name="one_check_of_a_dataset")]

    def __str__(self) -> str:
        return self.dataset


class ValueList(models.Model):
    """The distinct values that one query gave. Dimensions that read the same column share a list."""

    source = source_field()
    fingerprint = models.CharField(max_length=64)  # of the query
    packed = models.BinaryField()  # a compressed JSON array
    partial = models.BooleanField()
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "fingerprint"], name="one_list_of_a_query")]
        # Each question asks whether any list has changed, and must not read the lists to find out.
        indexes = [models.Index(fields=["source", "changed_at"], name="changes_of_value_lists")]

    def __str__(self) -> str:
        return self.fingerprint
