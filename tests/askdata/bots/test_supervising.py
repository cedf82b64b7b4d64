from contextlib import closing, contextmanager

import pytest

from askdata.bots import supervising
from askdata.children import child_process
from askdata.models import Bot
from askdata.worker import FOR_REPLIES

pytestmark = pytest.mark.one_database_is_enough


@pytest.fixture
def children(monkeypatch):
    """Each child that was started: a real process, of a small module that only waits for input."""
    started = []

    @contextmanager
    def start(module, name):
        with child_process("json.tool") as child:
            child.command = module, name
            started.append(child)
            yield child

    monkeypatch.setattr(supervising, "child_process", start)
    return started


def test_the_children_follow_the_admin(db, children, monkeypatch):
    def running():
        supervisor.catch_up()
        return [child.poll() is None for child in children if child.command != FOR_REPLIES]

    with closing(supervising.Supervisor()) as supervisor:
        assert (running(), children) == ([], [])
        Bot.objects.create(name="hook", kind=Bot.Kind.WEBHOOK)
        assert (running(), [child.command for child in children]) == ([], [FOR_REPLIES])
        Bot.objects.create(name="helper", kind=Bot.Kind.FEISHU)
        assert running() == [True]
        Bot.objects.update(reviews_group_replies=False)
        assert running() == [True]
        Bot.objects.update(encrypted_key="another")
        assert running() == [False, True]

        children[-1].kill()
        children[-1].wait()
        assert running() == [False, False]
        monkeypatch.setattr(supervising, "RESTART_SECONDS", 0)
        assert running() == [False, False, True]

        Bot.objects.update(is_enabled=False)
        assert running() == [False, False, False]
        Bot.objects.update(is_enabled=True)
        assert running()[-1]
    assert all(child.poll() is not None for child in children)
