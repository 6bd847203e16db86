"""The keys and first arguments that every script in `lua/tail/` takes."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from chalicelib.backends.redis import Argument, Script, ScriptCall
from chalicelib.boards.index.store.shards import LUA, Shard, shards_of
from chalicelib.boards.tail.models import Part


class TailKeys(NamedTuple):
    """What a ranking has besides if its board has a `hotLimit`. `lua/tail/part.lua` describes them."""

    state: str
    histogram: str
    stored: str
    shadows: str
    claimed: str
    pins: str


def tail_keys(shard: Shard, ranking: str) -> TailKeys:
    return TailKeys._make(f"{shard.prefix}tail-{kind}:{ranking}" for kind in TailKeys._fields)


def backlog_key(shard: Shard) -> str:
    return f"{shard.prefix}untended"


def tail_script(name: str, *shared: str) -> Script:
    """`shared` names further files of the index's `lua/` that the script needs."""
    own = Path(__file__).parents[1] / "lua"
    return Script(
        *(LUA / f"{file}.lua" for file in ("shard", *shared)), own / "part.lua", own / f"{name}.lua"
    )


def as_arguments(standings: Mapping[str, bytes]) -> list[Argument]:
    """For `load_players`."""
    arguments: list[Argument] = []
    for player_id, standing in standings.items():
        arguments += (player_id, standing)
    return arguments


def call_on(part: Part, script: Script, revision: int, seconds: int, *arguments: Argument) -> ScriptCall:
    shard = shards_of(part.layout)[part.shard]
    sorted_keys, standings, *_ = shard.ranking_keys(part.ranking)
    keys = (*shard.bookkeeping, sorted_keys, standings, *tail_keys(shard, part.ranking), backlog_key(shard))
    return script, keys, (revision, seconds, part.ranking, part.head_width, *arguments)
