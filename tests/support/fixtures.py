import pytest

from tests.support.redis_server import RedisServer
from tests.support.service import running_service


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield server
    server.kill()


@pytest.fixture
def redis_server(shared_redis):
    """Empty. A test that kills Redis overrides this fixture with `own_redis`."""
    shared_redis.client.flushall()
    return shared_redis


@pytest.fixture
def own_redis(tmp_path):
    server = RedisServer(tmp_path).start()
    yield server
    server.kill()


@pytest.fixture
def service(redis_server):
    """The whole app in process, on a real Redis and moto."""
    with running_service(redis_server.url) as running:
        yield running
