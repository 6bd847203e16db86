"""What is new to the followers of a board's rankings."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import msgspec

from chalicelib.auth.models import Caller
from chalicelib.boards.index.entries import Entry
from chalicelib.boards.index.service import OpenRanking, Page, RankingReader, Selection
from chalicelib.boards.model.periods import Period
from chalicelib.boards.model.rankings import resets_at
from chalicelib.clock import to_datetime
from chalicelib.push.frames import Push
from chalicelib.push.models import RankingSubject, Subscription
from chalicelib.push.sent import Memory, News, Sent, digest

FriendsOf = Callable[[str], Sequence[str]]

# On a large board the total never stops rising, and by itself it is not worth a push to everyone.
_TOTAL_PATIENCE_MILLISECONDS = 30_000


class _RankingPush(Push):
    subscription: str
    version: int
    board: str
    period: Period
    period_key: str
    region: str | None
    resets_at: datetime | None
    total: int


class RankingSnapshot(_RankingPush, tag="snapshot"):
    entries: list[Entry]
    own: Entry | msgspec.UnsetType | None = msgspec.UNSET


class RankUpdate(_RankingPush, tag="rank_update"):
    entries: list[Entry]
    removed: list[str]
    reset: bool


class OwnRank(_RankingPush, tag="own_rank"):
    own: Entry | None
    previous_rank: int | None


class FriendScoreUpdate(_RankingPush, tag="friend_score_update"):
    entries: list[Entry]


class _Top(NamedTuple):
    page: Page
    content: bytes


class RankingNews:
    """Lives for one round. Subscribers who may see the same thing share one read of it."""

    def __init__(
        self,
        reading: RankingReader,
        friends_of: FriendsOf,
        subscriptions: Sequence[Subscription],
        memory: Memory,
        version: int,
    ) -> None:
        self._reading = reading
        self._friends_of = friends_of
        self._subscriptions = subscriptions
        self._memory = memory
        self._version = version
        self._tops: dict[tuple[RankingSubject, bool, bool], _Top] = {}
        self._own_entries: dict[Selection, dict[str, Entry]] = {}
        self._score_digest = cache(digest)

    def of(self, subscription: Subscription, subject: RankingSubject) -> News:
        caller, last = subscription.viewer.caller, self._memory.by_seat.get(subscription.seat)
        page, content = self._top(caller, subject)
        heading, key = self._heading(subscription, page), page.ranking.key
        sent = Sent(content, period_key=key, total=page.total, listed_at=self._version)
        pushes: list[Push] = []
        if last is not None and self._list_is_news(last, sent):
            listed = set(self._memory.lists[content])
            removed = [player for player in self._memory.players_in(last) if player not in listed]
            pushes.append(
                RankUpdate(**heading, entries=page.entries, removed=removed, reset=key != last.period_key)
            )
        elif last is not None:
            sent = last
        if caller.player_id is None:
            return News(pushes if last else [RankingSnapshot(**heading, entries=page.entries)], sent)

        # Named outright, so that a period which ends during the round is not mixed with the next.
        selection = subject.selection._replace(period_key=key)
        own = self._own_entry(caller, caller.player_id, selection)
        friends = self._friend_scores(caller, caller.player_id, selection)
        sent = msgspec.structs.replace(
            sent,
            own=digest(own and (key, own.rank, own.score, own.subscores)),
            own_rank=own.rank if own else None,
            friends=b"".join(sorted(friends)),
        )
        if last is None:
            return News([RankingSnapshot(**heading, entries=page.entries, own=own)], sent)
        if sent.own != last.own:
            pushes.append(OwnRank(**heading, own=own, previous_rank=last.own_rank))
        if movers := [friends[score] for score in friends.keys() - last.friend_scores]:
            entries = self._reading.standings(caller, selection, movers).entries
            pushes.append(FriendScoreUpdate(**heading, entries=entries))
        return News(pushes, sent)

    def _list_is_news(self, last: Sent, now: Sent) -> bool:
        overdue = now.listed_at - last.listed_at >= _TOTAL_PATIENCE_MILLISECONDS
        return now.content != last.content or (now.total != last.total and overdue)

    def _top(self, caller: Caller, subject: RankingSubject) -> _Top:
        """Kept apart by kind of caller, which is all that a board's access rules go by."""
        view = (subject, caller.has_key, caller.player_id is not None)
        if view not in self._tops:
            page = self._reading.top(caller, subject.selection, subject.limit)
            content = digest(page.ranking.key, resets_at(page.board, page.ranking), page.entries)
            self._memory.lists[content] = [entry.player_id for entry in page.entries]
            self._tops[view] = _Top(page, content)
        return self._tops[view]

    def _own_entry(self, caller: Caller, player_id: str, selection: Selection) -> Entry | None:
        """Read at once for all the lane's players, since a player may see every other's entry."""
        if selection not in self._own_entries:
            players = [s.viewer.caller.player_id for s in self._subscriptions if s.viewer.caller.player_id]
            page = self._reading.standings(caller, selection, players)
            self._own_entries[selection] = {entry.player_id: entry for entry in page.entries}
        return self._own_entries[selection].get(player_id)

    def _friend_scores(self, caller: Caller, player_id: str, selection: Selection) -> dict[bytes, str]:
        """The ranked friends, each under a digest of their score.

        Asking for each subscriber's friends bounds the work by the audience. Asking who follows each scorer
        would grow with the board's writes, whether or not anyone was watching.
        """
        friends = self._friends_of(player_id)

        def scores(opened: OpenRanking) -> dict[bytes, str]:
            width = opened.board.ordering.tie_width
            return {
                self._score_digest(selection.period_key, friend, standing[:width]): friend
                for friend, standing in opened.view.standings(friends).items()
            }

        return self._reading.read(caller, selection, scores) if friends else {}

    def _heading(self, subscription: Subscription, page: Page) -> dict[str, Any]:
        ranking, reset = page.ranking, resets_at(page.board, page.ranking)
        return {
            "subscription": subscription.interest.id,
            "version": self._version,
            "board": page.board.name,
            "period": ranking.period,
            "period_key": ranking.key,
            "region": ranking.region,
            "resets_at": None if reset is None else to_datetime(reset),
            "total": page.total,
        }
