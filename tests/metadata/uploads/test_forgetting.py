import os
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from metadata.models import Source, Upload
from metadata.uploads.loading import forget_old_files

pytestmark = pytest.mark.one_database_is_enough


def test_only_deleting_a_source_deletes_its_data(db, settings, tmp_path, django_capture_on_commit_callbacks):
    settings.ASKDATA_HOME = tmp_path / "home"
    (file := tmp_path / "cities.csv").write_text("city,stores\nXi'an,2\n")
    call_command("add_source", "cities", str(file), stdout=StringIO())
    ours = Path(Source.objects.get().address)
    of_another_database, unfinished = ours.with_stem("file_0"), Upload.folder() / "unfinished.csv"
    unfinished.parent.mkdir(parents=True, exist_ok=True)
    for path in (ours, of_another_database, unfinished):
        path.touch()
        os.utime(path, (0, 0))

    forget_old_files()
    assert (ours.exists(), of_another_database.exists(), unfinished.exists()) == (True, True, False)
    with django_capture_on_commit_callbacks(execute=True):
        Source.objects.all().delete()
    assert (ours.exists(), of_another_database.exists()) == (False, True)
