"""The files in `released/`, and how the stores' contents go into them and come out."""

import json
from base64 import b64decode, b64encode
from decimal import Decimal
from pathlib import Path
from string import punctuation
from urllib.parse import quote_from_bytes, unquote_to_bytes

import boto3
import msgspec

RELEASED = Path(__file__).parent / "released"
# What `running_service` puts before the names of tables, queues and the topic.
PREFIX = "test-"
TABLES = ("data", "ledger", "tail")

_LINE_BYTES = 200
_PRINTABLE = punctuation.replace("%", "") + " "
_encode = msgspec.json.Encoder(decimal_format="number").encode


def read(name):
    """A `.jsonl` file is read as a list of its lines."""
    text = (RELEASED / name).read_text(encoding="utf-8")
    if name.endswith(".jsonl"):
        return [json.loads(line, parse_float=Decimal) for line in text.split("\n") if line]
    return json.loads(text, parse_float=Decimal)


def write(name, content):
    encoded = b"\n".join(map(_encode, content)) if name.endswith(".jsonl") else _laid_out(content)
    (RELEASED / name).parent.mkdir(parents=True, exist_ok=True)
    (RELEASED / name).write_bytes(encoded + b"\n")


def as_saved(content):
    """As it would be after `write` and `read`."""
    return json.loads(_encode(content), parse_float=Decimal)


def dump_table(table):
    pages = boto3.client("dynamodb").get_paginator("scan").paginate(TableName=PREFIX + table)
    items = [{name: _plain(value) for name, value in item.items()} for p in pages for item in p["Items"]]
    keys_first = [{"pk": item["pk"], "sk": item["sk"]} | item for item in items]
    return sorted(keys_first, key=lambda item: (item["pk"], item["sk"]))


def load_table(table, items):
    dynamodb = boto3.client("dynamodb")
    puts = [{"PutRequest": {"Item": {name: _typed(value) for name, value in i.items()}}} for i in items]
    for start in range(0, len(puts), 25):
        dynamodb.batch_write_item(RequestItems={PREFIX + table: puts[start : start + 25]})


def queue_url(queue):
    return boto3.client("sqs").get_queue_url(QueueName=PREFIX + queue)["QueueUrl"]


def take_messages(queue):
    sqs, url, bodies = boto3.client("sqs"), queue_url(queue), []
    while messages := sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages"):
        bodies += [message["Body"] for message in messages]
        handles = [{"Id": str(i), "ReceiptHandle": m["ReceiptHandle"]} for i, m in enumerate(messages)]
        sqs.delete_message_batch(QueueUrl=url, Entries=handles)
    return bodies


def load_messages(messages):
    sqs = boto3.client("sqs")
    urls = {queue: queue_url(queue) for queue in {message["queue"] for message in messages}}
    for message in messages:
        sqs.send_message(QueueUrl=urls[message["queue"]], MessageBody=message["body"])


def dump_redis(redis):
    """As plain values, which any version of Redis can load. Unprintable bytes are percent-encoded."""
    keys = []
    for key in sorted(redis.scan_iter()):
        kind = redis.type(key).decode()
        if kind == "string":
            value = _text(redis.get(key))
        elif kind == "hash":
            value = {_text(field): _text(content) for field, content in sorted(redis.hgetall(key).items())}
        elif kind == "zset":
            value = {_text(member): score for member, score in redis.zrange(key, 0, -1, withscores=True)}
        else:
            assert kind == "set", kind
            value = sorted(map(_text, redis.smembers(key)))
        ttl = redis.ttl(key)
        keys.append({"key": _text(key), "type": kind, "ttl": None if ttl < 0 else ttl + 1, "value": value})
    return keys


def load_redis(redis, keys):
    for entry in keys:
        key, value = unquote_to_bytes(entry["key"]), entry["value"]
        if entry["type"] == "string":
            redis.set(key, unquote_to_bytes(value))
        elif entry["type"] == "hash":
            redis.hset(key, mapping={unquote_to_bytes(f): unquote_to_bytes(v) for f, v in value.items()})
        elif entry["type"] == "zset":
            redis.zadd(key, {unquote_to_bytes(member): float(score) for member, score in value.items()})
        else:
            redis.sadd(key, *map(unquote_to_bytes, value))
        if entry["ttl"] is not None:
            redis.expire(key, entry["ttl"])


def _laid_out(value, indent=b""):
    """JSON in which an object is on one line if it is short."""
    encoded = _encode(value)
    if not isinstance(value, dict) or len(encoded) <= _LINE_BYTES:
        return encoded
    inner = indent + b" "
    lines = (b"%b%b: %b" % (inner, _encode(name), _laid_out(member, inner)) for name, member in value.items())
    return b"{\n%b\n%b}" % (b",\n".join(lines), indent)


def _text(content):
    return quote_from_bytes(content, safe=_PRINTABLE)


def _plain(typed):
    [(kind, value)] = typed.items()
    if kind == "B":
        return {"base64": b64encode(value).decode()}
    return int(value) if kind == "N" else value


def _typed(value):
    if isinstance(value, dict):
        return {"B": b64decode(value["base64"])}
    if isinstance(value, bool):
        return {"BOOL": value}
    return {"S": value} if isinstance(value, str) else {"N": str(value)}
