"""A ranking among a player and their friends. It is computed on each read, with one lookup and a sort."""

from heapq import nsmallest

from chalicelib.auth.models import Caller
from chalicelib.boards.index.entries import entries_of, mark_estimate, ranks_of
from chalicelib.boards.index.service import OpenRanking, Page, RankingReader, Selection


def page_among(
    reader: RankingReader, caller: Caller, selection: Selection, group: list[str], limit: int, offset: int
) -> Page:
    """Ranks and the total count only the players in `group`. An entry's `global_rank` counts everyone."""

    def page(opened: OpenRanking) -> Page:
        ordering = opened.board.ordering
        standings = opened.view.standings(group)
        keys = nsmallest(offset + limit, list(map(ordering.key, standings, standings.values())))
        shown = keys[offset:]
        player_ids = [ordering.player(key) for key in shown]
        _, places = opened.view.places(player_ids)
        entries = entries_of(
            reader.players,
            opened.board,
            shown,
            ranks_of(ordering, keys)[offset:],
            [places[p].standing if p in places else b"" for p in player_ids] if opened.with_metadata else (),
        )
        for entry in entries:
            if place := places.get(entry.player_id):  # Absent if banned between the two reads.
                entry.global_rank = ordering.rank(place.ahead, place.distinct_ahead)
                mark_estimate(entry, place.margin)
        return Page(opened.board, opened.ranking, entries, len(standings))

    return reader.read(caller, selection, page)
