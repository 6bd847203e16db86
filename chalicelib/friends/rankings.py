"""A ranking cut down to a player and their friends. It is worked out on each read: one lookup and a sort."""

from dataclasses import dataclass
from heapq import nsmallest

from chalicelib.auth.models import Caller
from chalicelib.boards.index.entries import entries_of, mark_estimate, ranks_of
from chalicelib.boards.index.service import OpenRanking, Page, RankingReader, Selection
from chalicelib.friends.service import Friends


@dataclass
class FriendBoards:
    reading: RankingReader
    friends: Friends

    def page(self, caller: Caller, selection: Selection, player_id: str, limit: int, offset: int = 0) -> Page:
        """Ranks and the total are among friends. An entry's `global_rank` is its rank in the whole ranking."""
        caller.require_key_or_player(player_id)
        circle = [player_id, *self.friends.of(player_id)]

        def page(opened: OpenRanking) -> Page:
            ordering = opened.board.ordering
            standings = opened.view.standings(circle)
            keys = nsmallest(offset + limit, list(map(ordering.key, standings, standings.values())))
            shown = keys[offset:]
            player_ids = [ordering.player(key) for key in shown]
            _, places = opened.view.places(player_ids)
            entries = entries_of(
                self.reading.players,
                opened.board,
                shown,
                ranks_of(ordering, keys)[offset:],
                [places[p].standing if p in places else b"" for p in player_ids]
                if opened.with_metadata
                else (),
            )
            for entry in entries:
                if place := places.get(entry.player_id):  # Absent if banned between the two reads.
                    entry.global_rank = ordering.rank(place.ahead, place.distinct_ahead)
                    mark_estimate(entry, place.margin)
            return Page(opened.board, opened.ranking, entries, len(standings))

        return self.reading.read(caller, selection, page)
