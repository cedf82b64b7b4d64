"""Using the admin's pages through the test client."""

from django.urls import reverse

from askdata import tasks
from metadata.models import Job, JobKind, JobStatus


def address(row, page="change"):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{page}", args=[row.pk])


def submit(client, url, /, **edits):
    """Open a form, and send it back as a browser would, with these fields edited."""
    context = client.get(url).context
    forms = [context["adminform"].form]
    for inline in context.get("inline_admin_formsets") or ():
        forms += [inline.formset.management_form, *inline.formset.forms]
    values = {field.html_name: field.value() for form in forms for field in form}
    data = {name: value for name, value in values.items() if value is not None and value is not False}
    return client.post(url, data | {name.replace("__", "-"): value for name, value in edits.items()})


def waiting(client):
    """The pending changes that the releases page lists."""
    batches = client.get(reverse("admin:agents_release_changelist")).context["batches"]
    return [item for batch in batches for item in batch.items]


def publish_ticked(client, items, **fields):
    """Press Publish, and do the worker's part. Gives the page that the button led to."""
    response = client.post(
        reverse("admin:agents_release_publish"), {"change": [item.change.key for item in items]} | fields
    )
    for job in Job.objects.filter(kind=JobKind.EVALUATE, status=JobStatus.QUEUED):
        tasks.evaluate(job.pk)
    return client.get(response.url)
