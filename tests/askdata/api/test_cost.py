"""What a rung 1 answer asks of AskData's own database. Change these lists only on purpose."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from askdata.models import ApiToken

READS = [
    "askdata_apitoken",
    "auth_user",
    "agents_release",
    "metadata_source",
    "agents_memory",
    "metrics_valuelist",
    "auth_group",
    "metadata_accessgrant",  # for the compiler
    "metrics_keycheck",
    "metadata_accessgrant",  # again, just before the query runs
]
REST = [
    "INSERT metadata_auditentry",
    "SELECT metadata_accessgrant",  # what the stored answer may later be shown under
    "BEGIN",
    "INSERT agents_conversation",
    "INSERT agents_turn",
    "COMMIT",
    "INSERT agents_trace",
]


def outline(sql):
    table = re.search(r'(?:FROM|INTO|UPDATE) "(\w+)"', sql)
    return " ".join([sql.split()[0], *(table.groups() if table else ())])


@pytest.mark.one_database_is_enough
def test_a_new_question_takes_eleven_reads_and_three_transactions(transactional_db, shop, client):
    bearer = {"Authorization": f"Bearer {ApiToken.issue(shop.user('analysts'))}"}

    def ask(question):
        body = {"question": question, "today": "2026-05-13"}
        return client.post("/api/v1/ask", body, "application/json", headers=bearer).json()

    ask("revenue in March")  # loads the release, the snapshot and the values
    with CaptureQueriesContext(connection) as made:
        answer = ask("上个月销售额")
    assert (answer["rung"], answer["rows"]) == (1, [[255]])
    assert [outline(query["sql"]) for query in made] == [f"SELECT {table}" for table in READS] + REST
