"""Files into the library, from a folder or an upload. One that cannot be read is reported, and the rest load."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction

from agents.documents.access import Readers, share
from agents.documents.folders import Folder, bytes_of
from agents.documents.library import digest_of, store
from agents.documents.reading.files import read_file
from agents.documents.reading.limits import MAX_BYTES
from agents.documents.report import Outcome, Report
from agents.models import Document
from metadata.problems import Refusal

UPLOADED = "upload:"


@dataclass(frozen=True, slots=True)
class Loading:
    """One run. Without `readers`, a document keeps those that it has, and a new one has none."""

    readers: Readers | None = None
    owners: Sequence[User] = ()
    report: Report = field(default_factory=Report)

    def load(self, key: str, name: str, read: Callable[[], bytes]) -> None:
        earlier = Document.objects.filter(key=key).first()
        if earlier:  # first, since access that is taken away must go even if the new version fails
            self.report.reshared += self._give_access(earlier)
        try:
            data = read()
            digest = digest_of(data)
            if earlier and earlier.digest == digest:
                self.report.note(Outcome.UNCHANGED, name, earlier)
                return
            content = read_file(name, data)
        except Refusal as refusal:
            self.report.fail(name, refusal.problem, is_kept=earlier is not None)
            return
        with transaction.atomic():
            document = store(key, name, digest, content)
            self._give_access(document)
        self.report.note(Outcome.CHANGED if earlier else Outcome.ADDED, name, document)

    def load_upload(self, key: str, name: str, file: IO[bytes]) -> None:
        self.load(key, name, partial(file.read, MAX_BYTES + 1))

    def _give_access(self, document: Document) -> bool:
        if self.owners:
            document.owners.add(*self.owners)
        return self.readers is not None and share(document, self.readers)


def load_folder(
    folder: Folder, readers: Readers | None = None, owners: Sequence[User] = (), *, prune: bool = False
) -> Report:
    """With `prune`, the documents that came from this folder and are no longer in it are removed."""
    report = Report(skipped=sorted(map(folder.name, folder.others)))
    loading = Loading(readers, owners, report)
    for file in sorted(folder.documents):
        loading.load(file.as_uri(), folder.name(file), partial(bytes_of, file))
    for path, refusal in folder.closed.items():
        report.fail(folder.name(path), refusal.problem)
    names = dict(Document.objects.values_list("key", "name"))
    for key in sorted(folder.missing(set(names))):
        if prune:
            Document.objects.filter(key=key).delete()
            report.note(Outcome.REMOVED, names[key])
        else:
            report.gone.append(names[key])
    return report


def load_uploads(user: User, files: Iterable[tuple[str, IO[bytes]]], readers: Readers | None) -> Report:
    """A file replaces the upload of its name that this user owns, and never anyone else's."""
    loading = Loading(readers, [user])
    own = dict(Document.objects.filter(owners=user, key__startswith=UPLOADED).values_list("name", "key"))
    for name, file in files:
        loading.load_upload(own.pop(name, f"{UPLOADED}{uuid.uuid4()}"), name, file)
    return loading.report
