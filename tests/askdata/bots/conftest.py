import pytest

from tests.askdata.bots.team_chat import team_chat


@pytest.fixture
def chat(db):
    with team_chat() as chat:
        yield chat
