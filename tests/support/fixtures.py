import pytest
from moto import mock_aws

from chalicelib.settings import load_settings
from chalicelib.stores.aws import AwsClients
from infra.aws.resources import create_resources
from tests.support.redis_server import RedisServer
from tests.support.service import ADMIN_KEY, Service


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
    with mock_aws(config={"core": {"reset_boto3_session": False}}):
        aws = AwsClients()
        environment = create_resources(
            "test-", **{name: aws.client(name) for name in ("dynamodb", "sqs", "sns")}
        )
        environment |= {
            "RANKLINE_REDIS_URL": redis_server.url,
            "RANKLINE_ADMIN_KEY": ADMIN_KEY,
            "RANKLINE_TOKEN_SECRET": "a-token-secret-for-tests-of-enough-length",
        }
        yield Service(load_settings(environment), aws)
