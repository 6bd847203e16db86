"""The headings that identify the columns of a score file."""

from collections.abc import Sequence
from dataclasses import dataclass

from infra.cli.output import Failure
from infra.cli.tables.columns import Column, normalized

_PLAYER = (
    "playerId",
    "player userId user accountId entryId runner athlete competitor participant entrant spieler joueur jugador",
    "playerName userName name nickname gamertag handle entryName id uid",
    "teamId team teamName",
)
_SCORE = (
    "score points pts highScore punkte puntos",
    "total totalScore totalPoints finalScore bestScore result value amount",
    "time lapTime minutes seconds milliseconds",
)
_REGION = ("region regionCode", "country countryCode")
# Columns that say which game a row is from. They are not sent, but give equal rows different submission ids.
_GAME = ("match", "game", "round", "week", "gameweek", "event", "fixture", "race", "session", "season")
GAME_HEADINGS = frozenset(name + suffix for name in _GAME for suffix in ("", "id"))


@dataclass(frozen=True)
class ColumnChoices:
    """The columns that the user named."""

    player: str | None = None
    score: str | None = None
    region: str | None = None
    submission_id: str | None = None
    achieved_at: str | None = None
    subscores: Sequence[str] = ()
    metadata: Sequence[str] = ()


def score_columns(chosen: ColumnChoices, subscores: Sequence[str]) -> list[Column]:
    """`subscores` are the names of the board's subscores."""
    if chosen.subscores and len(chosen.subscores) != len(subscores):
        raise Failure(f"The board has {len(subscores)} subscores: give --subscore-column once for each")
    reserved = {normalized(name) for name in subscores} - {"score"}
    score_names = [[name for name in group if normalized(name) not in reserved] for group in _groups(_SCORE)]
    given = dict(enumerate(chosen.subscores))
    return [
        Column("score", "--score-column", score_names, chosen.score, required=True),
        Column("player", "--player-column", _groups(_PLAYER), chosen.player, required=True),
        *(
            Column(f"subscore {i + 1}", "--subscore-column", [[f"subscore{i + 1}"], [name]], given.get(i))
            for i, name in enumerate(subscores)
        ),
        *([] if chosen.subscores else [Column("subscores", "--subscore-column", [["subscores"]])]),
        Column("region", "--region-column", _groups(_REGION), chosen.region),
        Column("submission id", "--submission-id-column", [["submissionId"]], chosen.submission_id),
        Column("achieved at", "--achieved-at-column", [["achievedAt", "achievedOn"]], chosen.achieved_at),
        Column("metadata", "--metadata-column", [["metadata"]]),
        *(
            Column(f"metadata {i + 1}", "--metadata-column", given=name)
            for i, name in enumerate(chosen.metadata)
        ),
    ]


def _groups(names: Sequence[str]) -> list[list[str]]:
    return [group.split() for group in names]
