"""`Bucket` on the local stack's S3. `make test-localstack` runs these against LocalStack."""

import os

import pytest

from chalicelib.backends.aws import AwsClients
from chalicelib.backends.s3 import Bucket, ObjectMissing
from tests.infra.local.probe import ProbeStack


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with ProbeStack(tmp_path_factory.mktemp("bucket")) as running:
        yield running


def test_an_object_is_read_whole_or_in_part(stack):
    bucket, content = stack.bucket(), os.urandom(3_000_000)
    bucket.put("read/run", content)
    assert bucket.get("read/run") == content
    assert bucket.get("read/run", 0, 1) == content[:1]
    assert bucket.get("read/run", 2_000_000, 2_000_100) == content[2_000_000:2_000_100]
    with pytest.raises(ObjectMissing):
        bucket.get("read/absent", 0, 1)


def test_only_a_plain_put_replaces_an_object(stack):
    bucket = stack.bucket()
    bucket.put_once("once", b"first")
    bucket.put_once("once", b"second")
    assert bucket.get("once") == b"first"
    bucket.put("once", b"third")
    assert bucket.get("once") == b"third"


def test_more_than_a_page_is_listed_and_deleted(stack):
    bucket, keys = stack.bucket(), [f"many/{number:04}" for number in range(1005)]
    for key in [*keys, "many-more"]:
        bucket.put(key, b".")
    assert list(bucket.keys("many/")) == keys
    bucket.delete_many([*keys, "many/absent"])
    assert list(bucket.keys("many")) == ["many-more"]


def test_a_restart_keeps_objects_and_no_file_keeps_a_deleted_one(stack):
    stack.bucket().put("restart/kept", b"kept")
    stack.bucket().put("restart/erased", b"an erased player")
    stack.restart()
    stack.bucket().delete_many(["restart/erased"])
    stack.restart()
    bucket = stack.bucket()
    bucket.put_once("restart/kept", b"replaced")
    assert list(bucket.keys("restart/")) == ["restart/kept"]
    assert bucket.get("restart/kept", 1, 4) == b"ept"
    files = [path for path in stack.directory.rglob("*") if path.is_file()]
    assert [path for path in files if b"an erased player" in path.read_bytes()] == []


@pytest.mark.parametrize("variable", ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"])
@pytest.mark.parametrize("endpoint", ["http://127.0.0.1:4566", "http://localhost:4566"])
def test_the_buckets_name_never_becomes_part_of_a_local_host_name(monkeypatch, variable, endpoint):
    class NotSent(Exception):
        pass

    def intercept(request, **_):
        raise NotSent(request.url)

    monkeypatch.setenv(variable, endpoint)
    aws = AwsClients()
    aws.client("s3").meta.events.register_first("before-send.s3", intercept)
    with pytest.raises(NotSent, match=f"^{endpoint}/rankline-ledger/key$"):
        Bucket(aws, "rankline-ledger").get("key")
