import pytest
from django.db import connection

from metadata.locks import exclusive, try_lock

pytestmark = [pytest.mark.django_db, pytest.mark.on_each_database]


def test_a_lock_has_one_holder_even_within_a_process():
    with exclusive("one"), exclusive("other"):
        assert try_lock("one") is None
    try_lock("one")()


def test_a_failure_releases_it():
    with pytest.raises(ZeroDivisionError), exclusive("one"):
        raise ZeroDivisionError
    try_lock("one")()


def test_locks_go_on_after_their_connection_is_lost():
    ending = """
    SELECT pg_terminate_backend(pid, 10000) FROM pg_locks
    WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    """
    with exclusive("one"):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(ending)
                assert cursor.fetchall() == [(True,)]
        try_lock("other")()
        assert try_lock("one") is None
    try_lock("one")()
