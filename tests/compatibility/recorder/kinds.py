"""Every kind of item, message and Redis key that the release stores. The fixture must hold each."""

import json
import re

from chalicelib.messages import Message

# Patterns for "pk sk", with | for the separator character.
ITEMS = {
    "data": {
        "admin log entry": r"admin-log \S+",
        "admin log entry by player": r"admin-log#\w+ \S+",
        "amendment": r"amendments#\w+ \S+",
        "archive": r"archives#\w+ \S+",
        "blob": r"blob#\S+ 0",
        "later part of a blob": r"blob#\S+ [1-9]\d*",
        "board": r"board \S+",
        "API key": r"key \S+",
        "waiting task": r"chore#\d \S+",
        "friend list": r"friends#\w+ list",
        "follower": r"followers#\w+ \w+",
        "player": r"player#\d+ \w+",
        "heartbeat of the player copy": r"players beats",
        "rebuild progress": r"rebuild#\w+ \d+",
        "reward": r"rewards#\w+ [^#]+",
        "claim": r"rewards#\w+ \S+#claim",
        "winner": r"winners#\S+ \S+",
        "write receipt": r"witness#\d \S+",
        "socket": r"socket#\d \S+",
        "rule set version": r"rule-set\|\S+ \d+",
        "rule set name": r"rule-sets\|\S* \S+",
        "match": r"match \S+",
        "match log entry": r"match-log\|\S+ \d+",
        "batch in a match's inbox": r"match-inbox\|\S+ \S+",
        "watched match": r"fantasy-watch\|matches \S+",
        "watched contest": r"fantasy-watch\|contests \S+",
        "contest": r"contest \S+",
        "team": r"contest-teams\|\S+ \S+",
        "team by user": r"user-teams\|\S+ \S+",
        "request that is entering teams": r"contest-writers\|\S+ \w+",
        "column page": r"column\|\S+ page",
    },
    "ledger": {
        "counted submission": r"\S+\|\d+ .+\|s\|.+\|\w{16}",
        "held submission": r"\S+\|\d+ .+\|s\|.+\|\w{16}-1",
        "refused submission": r"\S+\|\d+ .+\|s\|.+\|\w{16}-2",
        "decision": r"\S+\|\d+ .+\|d\|.+",
        "idempotency record": r"\S+\|seen \w+",
        "entry in the list of held scores": r"\S+\|held \w+",
    },
    "tail": {
        "entry": r"\w+\|\d+\|\d\|\S+ .+",
        "registered part": r"\w+ \S+\|\d+",
    },
}
# The message types that the release passes to `Chores.add`.
WAITING_TASKS = {
    *("amend-archives", "close-board", "copy-player", "copy-players", "drop-layout", "enforce-sanctions"),
    *("index-follower", "live.publish", "purge-archives", "purge-board", "purge-tail", "purge-tail-part"),
    *("recompute-player", "scores", "sweep-blobs"),
}
REDIS_KEYS = [
    *(rf"\{{\w+:\d+\}}:{name}" for name in ("keys:", "standings:", "ties:", "state", "rankings", "marks")),
    *(rf"\{{\w+:\d+\}}:{name}" for name in ("pending", "tombstones", "log")),
    *(rf"\{{players:\d+\}}:{name}" for name in ("beat", "copying", ".*%")),
    *(rf"\{{live:\w+\}}:{name}" for name in ("lanes", "seats:", "sent:", "turns")),
    *(r"contest:\S+:snapshots", "column:", "scorecard:", "record:", "in-flight:", "rate:", "live:watched"),
]


def require_every_kind(tables, messages, redis_keys):
    for table, kinds in ITEMS.items():
        keys = [f"{item['pk']} {item['sk']}".replace("\x1f", "|") for item in tables[table]]
        missing = [kind for kind, pattern in kinds.items() if not any(re.fullmatch(pattern, k) for k in keys)]
        unknown = [key for key in keys if not any(re.fullmatch(pattern, key) for pattern in kinds.values())]
        assert (missing, unknown) == ([], []), (table, missing, unknown)

    waiting = _types(item for item in tables["data"] if item["pk"].startswith("chore#"))
    assert waiting == WAITING_TASKS, waiting ^ WAITING_TASKS
    in_flight = _types(message for message in messages if not message["queue"].endswith("-dead"))
    every_type = {shape.__struct_config__.tag for shape in Message.__subclasses__()}
    assert in_flight == every_type, in_flight ^ every_type
    assert any(message["queue"].endswith("-dead") for message in messages)

    missing = [p for p in REDIS_KEYS if not any(re.match(f"r1:{p}", entry["key"]) for entry in redis_keys)]
    assert missing == [], missing


def require_unaided_work(tables, messages):
    """The work that was left half done is as intended, and no message in flight would finish it."""

    def documents(prefix):
        return [json.loads(item["doc"]) for item in tables["data"] if item["pk"].startswith(prefix)]

    progress = documents("rebuild#")
    assert any(piece["done"] for piece in progress), progress
    assert any(piece["after"] and piece["due_by"] for piece in progress), progress
    begun = [archive for archive in documents("archives#") if not archive.get("closed_at")]
    assert sorted(bool(archive.get("draft")) for archive in begun) == [False, True], begun

    unaided = {
        "rebuild-piece": {"coins"},
        "close-board": {"islands", "cup", "default"},
        "close-ranking": {"islands", "cup", "default"},
        "purge-board": {"gone"},
        "fantasy.advance": {"locking", "finalizing"},
        "fantasy.check": {"playing"},
        "fantasy.score": {"playing"},
        "fantasy.rebuild": {"live"},
    }
    for body in (json.loads(message["body"]) for message in messages):
        subject = body.get("board") or body.get("contest_id") or body.get("match_id")
        assert subject not in unaided.get(body["type"], ()), body


def _types(holders):
    return {json.loads(holder["body"])["type"] for holder in holders}
