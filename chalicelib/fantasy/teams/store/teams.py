"""Teams as entered, one DynamoDB item each, with an index by user."""

import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import msgspec

from chalicelib.backends.dynamodb import ConditionFailed, Item, Key, Table
from chalicelib.fantasy.teams.models import Team
from chalicelib.text import SEPARATOR

# Part of the stored format. One partition allows only 1,000 writes a second, and entries peak before a lock.
PARTITIONS = 32

_decode = msgspec.json.Decoder(Team).decode


@dataclass
class TeamStore:
    table: Table

    def get(self, contest_id: str, team_id: str) -> Team | None:
        item = self.table.get(_key(contest_id, team_id))
        return _decode(item["doc"]) if item else None

    def get_many(self, contest_id: str, team_ids: Iterable[str]) -> dict[str, Team]:
        items = self.table.get_many(_key(contest_id, team_id) for team_id in team_ids)
        return {team_id: _decode(item["doc"]) for (_, team_id), item in items.items()}

    def all(self, contest_id: str, page_size: int | None = None) -> Iterator[Team]:
        for partition in range(PARTITIONS):
            for item in self.table.query(_contest_pk(contest_id, partition), page_size=page_size):
                yield _decode(item["doc"])

    def probably_exceeds(self, contest_id: str, teams: int) -> bool:
        """Whether the contest has more than `teams` teams, estimated from one partition with a 10% margin."""
        share = teams * 11 // 10 // PARTITIONS
        sample = self.table.query(_contest_pk(contest_id, 0), page_size=max(1, share + 1))
        return sum(1 for _ in islice(sample, share + 1)) > share

    def put_many(self, contest_id: str, teams: Collection[Team]) -> None:
        # The index is written first, so an erasure can find every team.
        self.table.put_many(_index_item(contest_id, team) for team in teams)
        self.table.put_many(_item(contest_id, team) for team in teams)

    def put_own(self, contest_id: str, team: Team) -> bool:
        """Returns False, without storing the team, if its id belongs to another user."""
        self.table.put(_index_item(contest_id, team))
        try:
            condition = "attribute_not_exists(pk) OR user_id = :user"
            self.table.put(_item(contest_id, team), condition, {"user": team.user_id})
        except ConditionFailed:
            return False
        return True

    def delete(self, contest_id: str, team_ids: Iterable[str]) -> None:
        self.table.delete_many(_key(contest_id, team_id) for team_id in team_ids)

    def indexed(self, user_id: str, contest_id: str | None = None) -> dict[str, list[str]]:
        """The user's team ids by contest. It can include teams that now belong to another user."""
        found: dict[str, list[str]] = {}
        for item in self.table.query(_user_pk(user_id), contest_id + SEPARATOR if contest_id else ""):
            contest, team = item["sk"].split(SEPARATOR)
            found.setdefault(contest, []).append(team)
        return found

    def unindex(self, user_id: str, contest_id: str, team_ids: Iterable[str]) -> None:
        self.table.delete_many((_user_pk(user_id), contest_id + SEPARATOR + team) for team in team_ids)


def _item(contest_id: str, team: Team) -> Item:
    document = msgspec.json.encode(team).decode()
    pk, sk = _key(contest_id, team.team_id)
    return {"pk": pk, "sk": sk, "user_id": team.user_id, "doc": document}


def _index_item(contest_id: str, team: Team) -> Item:
    return {"pk": _user_pk(team.user_id), "sk": contest_id + SEPARATOR + team.team_id}


def _key(contest_id: str, team_id: str) -> Key:
    return _contest_pk(contest_id, zlib.crc32(team_id.encode()) % PARTITIONS), team_id


def _contest_pk(contest_id: str, partition: int) -> str:
    return f"contest-teams{SEPARATOR}{contest_id}{SEPARATOR}{partition}"


def _user_pk(user_id: str) -> str:
    return f"user-teams{SEPARATOR}{user_id}"
