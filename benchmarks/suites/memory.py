"""Redis memory for a whole board, and for two denser layouts of one ranking that the product does not use."""

from collections import defaultdict
from zlib import crc32

from benchmarks.report import Report
from benchmarks.stage import BATCH, Stage, stage
from benchmarks.suites.throughput import all_eight

PLAYERS = 200_000
# Within the 128 entries up to which Redis keeps a hash as one packed list.
PER_PAGE = 96


def run(report: Report) -> None:
    with stage() as on:
        for operator in ("best", "sum"):
            board, before = on.board(operator, operator=operator), on.redis_bytes()
            on.fill(board, range(PLAYERS), all_eight(on, board))
            ids = " and one submission id each" if operator == "sum" else ""
            report.add(
                f"Memory, `{operator}` board with 8 rankings{ids}", f"{_each(on, before):,.0f} B a player"
            )
        records = sum(
            on.redis.client.memory_usage(key, samples=0) for key in on.redis.client.scan_iter("*:marks")
        )
        report.add(
            "Memory, the idempotency record of a submission, kept for one to two hours",
            f"{records / PLAYERS:.0f} B",
        )
        _try_packed_layouts(on, report)


def _try_packed_layouts(on: Stage, report: Report) -> None:
    board, client = on.board("packed"), on.redis.client
    batches = (on.submissions(board, range(start, start + BATCH)) for start in range(0, PLAYERS, BATCH))
    heads = {s.player_id.encode(): s.standing(board.ordering) for batch in batches for s in batch}
    keys = sorted(head + player for player, head in heads.items())

    before, buckets = on.redis_bytes(), defaultdict(dict)
    for player, head in heads.items():
        buckets[crc32(player) % (PLAYERS // PER_PAGE)][player] = head
    for number, bucket in buckets.items():
        client.hset(f"bucket:{number}", mapping=bucket)
    lookup = _each(on, before)

    before = on.redis_bytes()
    for start in range(0, PLAYERS, BATCH):
        client.zadd("keys", dict.fromkeys(keys[start : start + BATCH], 0))
    report.add(
        "Tried: the hash cut into packed buckets",
        f"{lookup + _each(on, before):.0f} B an entry",
        "toward 48 B",
    )

    before = on.redis_bytes()
    for start in range(0, PLAYERS, PER_PAGE):
        client.set(f"page:{start}", b"".join(keys[start : start + PER_PAGE]))
        client.zadd("pages", {keys[start]: 0})
    measured = f"{lookup + _each(on, before):.0f} B an entry"
    report.add("Tried: also the sorted set as full, packed pages", measured, "toward 48 B")


def _each(on: Stage, before: int) -> float:
    return (on.redis_bytes() - before) / PLAYERS
