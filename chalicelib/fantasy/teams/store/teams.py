"""Teams as they were entered, by contest, with an index by user."""

import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import msgspec

from chalicelib.backends.dynamodb import ConditionFailed, Item, Key, Table
from chalicelib.fantasy.teams.models import Team
from chalicelib.text import SEPARATOR

# Part of the stored format. A partition takes 1,000 writes a second, and entries rush in before a lock.
PARTITIONS = 32

_decode = msgspec.json.Decoder(Team).decode


class TeamStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, contest_id: str, team_id: str) -> Team | None:
        item = self._table.get(_key(contest_id, team_id))
        return _decode(item["doc"]) if item else None

    def get_many(self, contest_id: str, team_ids: Iterable[str]) -> dict[str, Team]:
        items = self._table.get_many(_key(contest_id, team_id) for team_id in team_ids)
        return {team_id: _decode(item["doc"]) for (_, team_id), item in items.items()}

    def all(self, contest_id: str, page_size: int | None = None) -> Iterator[Team]:
        for partition in range(PARTITIONS):
            for item in self._table.query(_of_contest(contest_id, partition), page_size=page_size):
                yield _decode(item["doc"])

    def seem_more_than(self, contest_id: str, teams: int) -> bool:
        """Judged from one partition, with a tenth of room for chance."""
        share = teams * 11 // 10 // PARTITIONS
        sample = self._table.query(_of_contest(contest_id, 0), page_size=max(1, share + 1))
        return sum(1 for _ in islice(sample, share + 1)) > share

    def put_many(self, contest_id: str, teams: Collection[Team]) -> None:
        # The index comes first, so that no team exists which an erasure could not find.
        self._table.put_many(_index_item(contest_id, team) for team in teams)
        self._table.put_many(_item(contest_id, team) for team in teams)

    def put_own(self, contest_id: str, team: Team) -> bool:
        """False if the team's id belongs to another user."""
        self._table.put(_index_item(contest_id, team))
        try:
            condition = "attribute_not_exists(pk) OR user_id = :user"
            self._table.put(_item(contest_id, team), condition, {"user": team.user_id})
        except ConditionFailed:
            return False
        return True

    def delete(self, contest_id: str, team_ids: Iterable[str]) -> None:
        self._table.delete_many(_key(contest_id, team_id) for team_id in team_ids)

    def indexed(self, user_id: str, contest_id: str | None = None) -> dict[str, list[str]]:
        """Team ids by contest. It includes any that the user once held and no longer does."""
        found: dict[str, list[str]] = {}
        for item in self._table.query(_of_user(user_id), contest_id + SEPARATOR if contest_id else ""):
            contest, team = item["sk"].split(SEPARATOR)
            found.setdefault(contest, []).append(team)
        return found

    def unindex(self, user_id: str, contest_id: str, team_ids: Iterable[str]) -> None:
        self._table.delete_many((_of_user(user_id), contest_id + SEPARATOR + team) for team in team_ids)


def _item(contest_id: str, team: Team) -> Item:
    document = msgspec.json.encode(team).decode()
    pk, sk = _key(contest_id, team.team_id)
    return {"pk": pk, "sk": sk, "user_id": team.user_id, "doc": document}


def _index_item(contest_id: str, team: Team) -> Item:
    return {"pk": _of_user(team.user_id), "sk": contest_id + SEPARATOR + team.team_id}


def _key(contest_id: str, team_id: str) -> Key:
    return _of_contest(contest_id, zlib.crc32(team_id.encode()) % PARTITIONS), team_id


def _of_contest(contest_id: str, partition: int) -> str:
    return f"contest-teams{SEPARATOR}{contest_id}{SEPARATOR}{partition}"


def _of_user(user_id: str) -> str:
    return f"user-teams{SEPARATOR}{user_id}"
