import pytest

from tests.support.redis_server import RedisServer


@pytest.fixture(scope="module")
def plain_redis(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield server
    server.kill()
