import pytest
from django.db import connection

from metadata.locks import exclusive, try_lock

pytestmark = [pytest.mark.django_db, pytest.mark.on_each_database]


def advisory(column):
    with connection.cursor() as cursor:
        cursor.execute(f"""
            SELECT {column} FROM pg_locks
            WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        """)
        return cursor.fetchall()


def test_a_lock_has_one_holder_even_within_a_process():
    with exclusive("one"), exclusive("other"):
        assert try_lock("one") is None
    try_lock("one")()


def test_a_failure_releases_it():
    with pytest.raises(ZeroDivisionError), exclusive("one"):
        raise ZeroDivisionError
    try_lock("one")()


def test_locks_go_on_after_their_connection_is_lost():
    with exclusive("one"):
        if connection.vendor == "postgresql":
            assert advisory("pg_terminate_backend(pid, 10000)") == [(True,)]
        try_lock("other")()
        assert try_lock("one") is None
    try_lock("one")()


def test_of_several_only_the_first_free_one_is_taken():
    with exclusive("one"):
        release = try_lock("one", "two", "three")
        assert try_lock("one", "two") is None
        if connection.vendor == "postgresql":
            assert len(advisory("pid")) == 2
        try_lock("three")()
        release()
