import pytest

from agents.gateway import Gateway
from agents.models import ModelEndpoint
from agents.releases.current import Content, Published
from agents.releases.routes import Route


@pytest.fixture
def asker(django_user_model):
    return django_user_model.objects.create_user("asker")


@pytest.fixture
def gateway(asker, model_server):
    """On the model in the settings."""
    return Gateway(asker, Published(None, Content()))


@pytest.fixture
def endpoint(db, model_server):
    endpoint = ModelEndpoint(name="local", url=model_server.url)
    endpoint.store_key("sk-stored")
    endpoint.save()
    return endpoint


@pytest.fixture
def routed(asker, endpoint):
    """A gateway on a release with these routes."""

    def make(*routes, user=asker, **options):
        routes = [Route(**{"role": "sql", "endpoint": "local", "model": "first"} | route) for route in routes]
        return Gateway(user, Published(1, Content(routes=routes)), **options)

    return make
