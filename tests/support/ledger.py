"""What a board's ledger has in the tables and the bucket."""

import zlib
from itertools import pairwise

import msgspec

from chalicelib.clock import HOUR, to_datetime


def pass_hours(service, hours):
    """Moves the calendar on, and runs whatever is then due."""
    service.move_clock(to_datetime(service.clock.now() + int(hours * HOUR)).isoformat())


def board_record(board):
    return board.service.services.boards.catalog.consistent(board.name)


def manifest(board):
    return board.service.services.boards.ledger.stores.manifests.get(board_record(board))


def ledger_items(service, kind=""):
    """The items whose partition key ends with a part that starts with `kind`."""
    items = service.services.aws.client("dynamodb").scan(TableName="test-ledger")["Items"]
    return [item for item in items if item["pk"]["S"].split("\x1f")[-1].startswith(kind)]


def objects(service):
    return list(service.services.bucket.keys(""))


def stored_bytes(board):
    """Everything in the ledger table and the bucket, with the compressed parts expanded."""
    service = board.service
    packed = [item["scores"]["B"] for item in ledger_items(service, "log.")]
    for key in objects(service):
        content = service.services.bucket.get(key)
        if "/segments/" in key:
            packed += msgspec.msgpack.decode(content).values()
        elif "/runs/" in key:
            packed += _blocks(content)
    return (
        b"".join(zlib.decompress(part[1:]) for part in packed if part) + str(ledger_items(service)).encode()
    )


def _blocks(content):
    """Of a run's file, which no manifest need name. The last block's end says where the header stops."""
    ends, at = [], 17
    while not ends or at + ends[-1] != len(content):
        ends.append(int.from_bytes(content[at : at + 4]))
        at += 4
    return [content[at + start : at + stop] for start, stop in pairwise([0, *ends])]
