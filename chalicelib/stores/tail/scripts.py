"""The keys and first arguments that every script in `lua/tail/` takes."""

from collections.abc import Mapping

from chalicelib.boards.tail.part import Part
from chalicelib.stores.redis_link import Argument, Script, ScriptCall
from chalicelib.stores.shards import shards_of

# For work that no setting of the board can change.
ANY_REVISION = 2**53


def tail_script(name: str) -> Script:
    return Script("shard", "tail/part", f"tail/{name}")


def as_arguments(standings: Mapping[str, bytes]) -> list[Argument]:
    """For `load_players`."""
    arguments: list[Argument] = []
    for player_id, standing in standings.items():
        arguments += (player_id, standing)
    return arguments


def call_on(part: Part, script: Script, revision: int, seconds: int, *arguments: Argument) -> ScriptCall:
    shard = shards_of(part.layout)[part.shard]
    sorted_keys, standings, *_ = shard.ranking_keys(part.ranking)
    keys = (*shard.bookkeeping, sorted_keys, standings, *shard.tail_keys(part.ranking), shard.untended)
    return script, keys, (revision, seconds, part.ranking, part.head_width, *arguments)
