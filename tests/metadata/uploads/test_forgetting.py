import os
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from metadata.models import Source, Upload
from metadata.uploads.loading import forget_old_files
from metadata.uploads.swapping import built_aside, lock_of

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


def test_the_scratch_folder_of_a_killed_build_goes_but_a_running_one_stays(db, settings, tmp_path):
    settings.ASKDATA_HOME = tmp_path
    (folder := settings.ASKDATA_HOME / "warehouses" / Source.UPLOADED).mkdir(parents=True)
    killed = built_aside(folder / "killed.duckdb")
    (left := killed.__enter__()).touch()  # never left, and its lock went with its process
    with lock_of(folder / "running.duckdb"), built_aside(folder / "running.duckdb") as running:
        running.touch()
        forget_old_files()
        assert (left.parent.exists(), running.exists()) == (False, True)
    assert not any(path.is_dir() for path in folder.iterdir())
