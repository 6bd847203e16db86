"""Sends the scores of a file in batches, and accounts for every row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from chalicelib.api.wire import MAX_BATCH
from infra.cli.client import Client
from infra.cli.output import Failure, encode, note
from infra.cli.tables.rows import BadRow
from infra.cli.transfer.score_file import Score, ScoreFile, TotalsRow

MAX_BATCH_BYTES = 3_900_000  # The service takes 4 MB; the rest is for what surrounds the scores.
_MOST_LISTED = 1000


@dataclass
class Tally:
    """Every bad row is named on stderr as it is met. `rejected` keeps only the first, to bound memory."""

    accepted: int = 0
    held: int = 0
    rejected_count: int = 0
    rejected: list[dict[str, object]] = field(default_factory=list)

    def reject(self, line: int, message: str, code: str = "invalid_input") -> None:
        note(f"line {line}: {message}")
        self.rejected_count += 1
        if len(self.rejected) < _MOST_LISTED:
            self.rejected.append({"line": line, "error": {"code": code, "message": message}})


def good_scores(file: ScoreFile, tally: Tally) -> Iterator[Score]:
    for item in file:
        match item:
            case BadRow(line, reason):
                tally.reject(line, reason)
            case TotalsRow(line):
                note(f"Left out line {line}, which is the total of the rows above it.")
            case _:
                yield item


def batches(scores: Iterable[Score]) -> Iterator[list[Score]]:
    batch: list[Score] = []
    size = 0
    for score in scores:
        length = len(encode(score.body)) + 1
        if len(batch) == MAX_BATCH or size + length > MAX_BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(score)
        size += length
    if batch:
        yield batch


def send(api: Client, board: str, batch: list[Score], tally: Tally) -> None:
    """One batch at a time, since the order of rows decides `first` ties and `latest` scores."""
    body = {"board": board, "scores": [score.body for score in batch]}
    try:
        reply = api.post("/api/v1/leaderboard/scores/batch", body, repeatable=True)
    except Failure as failure:
        raise Failure(
            f"{str(failure).rstrip('.')}. Stopped at line {batch[0].line}, with {tally.accepted:,} scores "
            "accepted. Running the import again counts none of them twice"
        ) from None
    tally.accepted += reply["accepted"]
    tally.held += len(reply.get("held") or ())
    for rejection in reply["rejected"]:
        error = rejection["error"]
        tally.reject(batch[rejection["index"]].line, error["message"], error["code"])
