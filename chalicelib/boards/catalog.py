"""Creating, finding, changing and deleting boards."""

import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from chalicelib.backends.chores import Chores
from chalicelib.backends.queues import Queue, Queues
from chalicelib.backends.records import Records
from chalicelib.boards.index.store.shards import Shards
from chalicelib.boards.model.board import DEFAULT_BOARD, Board, Layout, ShardState, StaleBoard
from chalicelib.boards.model.settings import MAX_REGIONS, BoardSettings, checked_settings, reordering_change
from chalicelib.boards.model.settings_changes import require_movable_end, seasons_under
from chalicelib.boards.tasks import DropLayout, PurgeBoard
from chalicelib.clock import MINUTE, Clock
from chalicelib.errors import Conflict, NotFound, RedisUnavailable, Refusal, quoted
from chalicelib.expiring import ExpiringCache

T = TypeVar("T")

_ATTEMPTS = 5
# By then every function that read the board before it was deleted has ended.
_LAST_PURGE_SECONDS = 20 * 60


class Catalog:
    def __init__(
        self, records: Records[Board], shards: Shards, queues: Queues, chores: Chores, clock: Clock
    ) -> None:
        self._records = records
        self._shards = shards
        self._queues = queues
        self._chores = chores
        self._clock = clock
        self._recent: ExpiringCache[str, Board] = ExpiringCache(clock, seconds=1, capacity=1024)

    def get(self, name: str) -> Board:
        return self._remembered(name, self._records.get)

    def recent(self, name: str) -> Board:
        """As this function last saw it, at most a second ago."""
        return self._recent.get(name) or self.get(name)

    def current(self, name: str, uid: str) -> Board | None:
        """From DynamoDB. `None` once that board is deleted, even if another has taken its name."""
        board = self._records.get_durable(name)
        return board if board and board.uid == uid else None

    def require(self, name: str, uid: str) -> Board:
        board = self.current(name, uid)
        if board is None:
            raise _no_such_board(name)
        return board

    def all(self, after: str | None = None) -> Iterator[Board]:
        self.get(DEFAULT_BOARD)
        return self._records.all(after)

    def using(self, name: str, work: Callable[[Board], T]) -> T:
        """Runs `work` on the board, and again if a shard says that the board has changed."""
        board = self.get(name)
        for _ in range(_ATTEMPTS):
            with suppress(StaleBoard):
                return work(board)
            board = self._remembered(name, self._records.refresh)
        return work(board)

    def on(self, board: Board, work: Callable[[Board], T]) -> T:
        """Like `using`, for a board in hand. It is never exchanged for another that has taken its name."""
        for _ in range(_ATTEMPTS):
            with suppress(StaleBoard):
                return work(board)
            board = self.require(board.name, board.uid)
        return work(board)

    def reading(self, name: str, work: Callable[[Board], T]) -> T:
        """Like `using`, but saves a round trip: the shard that `work` reads vouches for a recent board."""
        if board := self._recent.get(name):
            try:
                return work(board)
            except Refusal as refusal:  # Perhaps by settings that no longer hold.
                if not isinstance(refusal, StaleBoard) and self.get(name) == board:
                    raise
        return self.using(name, work)

    def put(self, name: str, edit: Callable[[BoardSettings | None], BoardSettings]) -> Board:
        """Creates the board or changes its settings. A new shard count takes effect through a rebuild."""
        opened: list[Layout] = []

        def edited(board: Board | None) -> Board:
            settings = checked_settings(edit(board.settings if board else None))
            now = self._clock.now()
            seasons = seasons_under(settings, board, now)
            if board is None:
                opened.append(self._open_layout(settings))
                return Board(
                    name=name,
                    uid=secrets.token_hex(8),
                    created_at=now,
                    settings=settings,
                    live=opened[-1],
                    seasons=seasons,
                )
            field = reordering_change(board.settings, settings, board.regions_in_use)
            if field and board.has_scores:
                message = f"Changing {field} would reorder the board's scores. Create another board instead."
                raise Conflict(message, field=field)
            require_movable_end(board, settings, now)
            if board.has_scores or board.live.follows(settings):
                return _revised(board, settings=settings, seasons=seasons)
            opened.extend([*board.layouts, self._open_layout(settings)])
            return _revised(board, settings=settings, seasons=seasons, live=opened[-1], building=None)

        board = self._records.change(name, edited)
        assert board is not None
        self._announce(board)
        self.discard([layout for layout in opened if layout not in board.layouts])
        return board

    def change(self, board: Board, edit: Callable[[Board], dict[str, Any]]) -> Board:
        """Sets the fields that `edit` returns for the board as it now is. Raises `StaleBoard` if it is deleted."""

        def edited(current: Board | None) -> Board:
            if current is None or current.uid != board.uid:
                raise StaleBoard
            return _revised(current, **edit(current))

        changed = self._records.change(board.name, edited)
        assert changed is not None
        self._announce(changed)
        return changed

    def note_use(self, board: Board, regions: Collection[str]) -> Board:
        """Records, before a score is accepted, what later changes of settings must respect. Regions may not all fit."""

        def with_use(current: Board) -> dict[str, Any]:
            if current.settings != board.settings:
                raise StaleBoard
            in_use = tuple(dict.fromkeys((*current.regions_in_use, *regions)))
            most = MAX_REGIONS if board.settings.regions is None else None
            return {"has_scores": True, "regions_in_use": in_use[:most]}

        full = board.settings.regions is None and len(board.regions_in_use) >= MAX_REGIONS
        if board.has_scores and (full or not regions or set(regions) <= set(board.regions_in_use)):
            return board
        return self.change(board, with_use)

    def note_untracked(self, board: Board) -> None:
        """A minute ahead, so that an outage costs one write a minute."""
        now = self._clock.now()
        if board.untracked_until < now:
            self.change(
                board, lambda current: {"untracked_until": max(current.untracked_until, now + MINUTE)}
            )

    def delete(self, name: str) -> None:
        board = self._remembered(name, self._records.refresh)
        purge = PurgeBoard(name, board.uid)
        self._chores.add(
            Queue.TASKS, [purge, *(DropLayout(name, x) for x in board.layouts)], _LAST_PURGE_SECONDS
        )
        layouts = set(board.layouts)

        def removed(current: Board | None) -> Board | None:
            if current is None or current.uid != board.uid:
                return current
            layouts.update(current.layouts)
            return None

        self._records.change(name, removed)
        self._recent.drop(name)
        self.discard(layouts)
        if board.has_scores:
            self._queues.send(Queue.TASKS, [purge])

    def discard(self, layouts: Collection[Layout]) -> None:
        """For layouts that no board uses any more. Readers are turned away at once; the memory is freed soon."""
        with suppress(RedisUnavailable):
            for layout in layouts:
                self._shards.move(layout, 0, ShardState.existing(), ShardState.RETIRED)
        self._queues.send(Queue.TASKS, [DropLayout(None, layout) for layout in layouts])

    def _remembered(self, name: str, read: Callable[[str], Board | None]) -> Board:
        read_at = self._clock.cache_seconds()
        board = read(name)
        if board is None and name == DEFAULT_BOARD:
            board = self.put(name, lambda settings: settings or BoardSettings())
        if board is None:
            self._recent.drop(name)
            raise _no_such_board(name)
        self._recent.put(name, board, read_at)
        return board

    def _open_layout(self, settings: BoardSettings) -> Layout:
        layout = Layout.new(settings)
        with suppress(RedisUnavailable):  # The layout then counts as lost, and a schedule rebuilds it.
            self._shards.move(layout, 1, [ShardState.MISSING], ShardState.READY)
        return layout

    def _announce(self, board: Board) -> None:
        self._recent.drop(board.name)
        with suppress(RedisUnavailable):
            for layout in board.layouts:
                self._shards.announce(layout, board.revision)


def _no_such_board(name: str) -> NotFound:
    return NotFound(f"There is no board {quoted(name)}", field="board", code="unknown_board")


def _revised(board: Board, **changes: Any) -> Board:
    changed = msgspec.structs.replace(board, **changes)
    return board if changed == board else msgspec.structs.replace(changed, revision=board.revision + 1)
