"""What the tests do inside an installation. It is imported in that installation's own process."""

import io
import json
import threading
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

from django.apps import apps
from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, models, transaction
from django.test import Client

from agents.models import Embedding, ModelCall, Release, Trace
from agents.releases.current import content_of
from agents.retrieval.vectors import Vectors, packed
from askdata.backups import making, tables
from askdata.backups.archive import Table
from metadata.models import AuditEntry, Source, Upload
from metadata.problems import Refusal
from tests.shop import BUNDLE, DATA, TODAY, Shop

MOMENT = datetime(2026, 5, 1, 23, 59, 59, 999_999, UTC)
ODD = {"zebra": [9007199254740993, 0.1, None], "a": {"𠮷": "Xi'an %s \\ \n \u2028"}}


def command(*arguments):
    try:
        call_command(*arguments, stdout=(out := io.StringIO()), stderr=io.StringIO())
    except (CommandError, OperationalError) as error:
        return f"refused: {error}"
    return out.getvalue()


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.description and cursor.fetchall()


def fill(folder):
    """Gives an administrator's token, and that of a user who sees one region."""
    folder = Path(folder)
    (shop := Shop(folder)).run(DATA)
    command("add_source", "shop", shop.url)
    shop.load(BUNDLE)
    (folder / "stock.csv").write_text("item,count\n00731,4\n茶,5\n", encoding="utf-8")
    command("add_source", "stock", str(folder / "stock.csv"))
    (folder / "papers").mkdir()
    (folder / "papers/refunds.md").write_text("# Refunds\n\nA refund is paid within seven days.\n")
    command("load_documents", str(folder / "papers"), "--everyone")
    ann = command("create_token", "ann", "--superuser").split()[-1]
    bo = command("create_token", "bo", "--group", "regional", "--attribute", "region=华东").split()[-1]
    (user := User.objects.get(username="ann")).set_password("correct horse")
    user.save()
    Vectors("shelf", "model").add({"near": [0.1, 0.7, 1e-30], "far": [-3, 0.2, 1]})
    ModelCall.objects.create(at=MOMENT, role="plan", model="m", cost=Decimal("0.0000000123"))
    Trace.objects.create(id="odd", user=user, spans=ODD)
    Trace.objects.create(id="null", user=user, spans=models.Value(None, models.JSONField()))
    Upload.folder().mkdir(exist_ok=True)
    Upload.objects.create(user=user, filename="waiting.csv").path.write_bytes(b"a\n1\n")
    User.objects.create(pk=500, username="gone").delete()
    sql("INSERT INTO addon_note (text) VALUES ('quiet')")
    return ann, bo


def post(token, path, **body):
    headers = {"Authorization": f"Bearer {token}", "Host": "localhost"}
    return Client().post(f"/api/v1/{path}", body, "application/json", headers=headers).json()


def ask(token, question, conversation=None):
    return post(token, "ask", question=question, today=TODAY.isoformat(), source="shop", conversation=conversation)


def behaviour(tokens, conversation):
    return {
        "figures": [ask(token, "revenue in April 2026")["rows"] for token in tokens],
        "follow-up": ask(tokens[0], "by region", conversation)["rows"],
        "uploaded": post(tokens[0], "sql", source="stock", sql="SELECT * FROM stock ORDER BY 2")["rows"],
        "waiting": Upload.objects.get().path.read_text(),
        "password": str(authenticate(username="ann", password="correct horse")),
        "nearest": [digest for digest, _ in Vectors("shelf", "model").nearest([0, 1, 0], {"near", "far"}, 2)],
        "digests": [content_of(release).digest == release.digest for release in Release.objects.all()],
        "next id": User.objects.create(username="new").pk,
    }


def every_row():
    """Through today's models, where the archive goes through those of the migrations."""
    found = {}
    for model in apps.get_models(include_auto_created=True):
        rows = found[model._meta.db_table] = list(model._base_manager.order_by().values())
        for row in rows:
            if model is Embedding:
                row["vector"] = packed(row["vector"])
            if model is Source and row["is_managed"]:
                row["address"] = row["encrypted_url"] = str(Path(row["address"]).relative_to(settings.ASKDATA_HOME))
        found[model._meta.db_table] = sorted(json.dumps(row, sort_keys=True, default=_plain) for row in rows)
    return found


def _plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def back_up_while_writing(path):
    """Another connection writes between two tables. Gives what was printed, and how many rows it wrote."""
    dump, written = tables.dump, []

    def write():
        written.append(AuditEntry.objects.create(source_name="meanwhile", sql="").pk)
        connection.close()

    def write_and_dump(*arguments):
        if not written:
            (writer := threading.Thread(target=write)).start()
            writer.join()
        return dump(*arguments)

    with patch.object(tables, "dump", write_and_dump):
        printed = command("backup", path)
    return printed, AuditEntry.objects.filter(pk__in=written).delete()[0]


def back_up_while_uploading(path, times):
    moment, sizes = making._one_moment, iter(range(1, times + 1))

    def replace_a_file():
        if size := next(sizes, 0):
            Upload.objects.get().path.write_text("x" * size)
        return moment()

    with patch.object(making, "_one_moment", replace_a_file):
        return command("backup", path)


def load_notes(*rows):
    lines = io.BytesIO("".join(json.dumps(row) + "\n" for row in rows).encode())
    with transaction.atomic():
        try:
            tables.load(apps.get_model("addon.Note"), Table(columns=["id", "text"], rows=len(rows), last_id=0), lines)
        except Refusal as refusal:
            return str(refusal)
        finally:
            transaction.set_rollback(True)


def restore_failing_at_the_commit(path):
    with patch.object(connection, "commit", side_effect=OperationalError("database or disk is full")):
        return command("restore", path)


def state():
    """The tables, and the content of every file that matters."""
    files = (path for path in settings.ASKDATA_HOME.rglob("*") if path.is_file() and "sqlite3" not in path.name)
    kept = {
        path.name: path.read_bytes().hex() for path in files if "lock" not in str(path.relative_to(path.parents[1]))
    }
    return sorted(connection.introspection.table_names()), kept
