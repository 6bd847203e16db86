"""Every version of every rule set: those that ship in `built_in/`, and those that admins add."""

from functools import cache
from pathlib import Path

import msgspec

from chalicelib.backends.item_sets import ItemSets
from chalicelib.backends.logs import Logs
from chalicelib.errors import Conflict, InvalidInput, NotFound, TooLarge, quoted
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.models import DELIVERY_STATS, RuleSet, RulesRef

MAX_RULE_SET_BYTES = 100_000

_BUILT_IN = Path(__file__).parent / "built_in"
_ALL = "all"


@cache
def built_in() -> dict[str, RuleSet]:
    """Contests refer to these as version 1 for ever, so a change to one must ship under a new id."""
    files = sorted(_BUILT_IN.glob("*.json"))
    return {file.stem: msgspec.json.decode(file.read_bytes(), type=RuleSet) for file in files}


class RuleSets:
    def __init__(self, versions: Logs[RuleSet], names: ItemSets) -> None:
        self._versions = versions
        self._names = names
        self._ready: dict[RulesRef, Rules] = {}

    def put(self, rule_set_id: str, written: RuleSet) -> Rules:
        """Adds a version, unless the latest says the same."""
        _check(written)
        if written == built_in().get(rule_set_id):
            return self.latest(rule_set_id)
        if rule_set_id in built_in():
            raise Conflict(f"{quoted(rule_set_id)} is built in; store your changes under another id")
        self._names.put(_ALL, rule_set_id)
        while True:
            version, latest = self._versions.last(rule_set_id)
            if latest == written:
                return self.get(RulesRef(rule_set_id, version))
            self._versions.append(rule_set_id, version + 1, written)

    def latest(self, rule_set_id: str, field: str | None = None) -> Rules:
        version = 1 if rule_set_id in built_in() else self._versions.last(rule_set_id)[0]
        if not version:
            refusal = InvalidInput if field else NotFound
            raise refusal(f"There is no rule set {quoted(rule_set_id)}", field=field)
        return self.get(RulesRef(rule_set_id, version))

    def get(self, ref: RulesRef) -> Rules:
        if ref not in self._ready:
            shipped = built_in().get(ref.id) if ref.version == 1 else None
            written = shipped or self._versions.at(ref.id, ref.version)
            if written is None:
                raise NotFound(f"There is no version {ref.version} of rule set {quoted(ref.id)}")
            self._ready[ref] = Rules(ref, written)
        return self._ready[ref]

    def all(self) -> list[Rules]:
        """The latest version of each. A name is noted before its first version, so it may have none."""
        added = [RulesRef(mark.name, self._versions.last(mark.name)[0]) for mark in self._names.all(_ALL)]
        return [*map(self.latest, built_in()), *(self.get(ref) for ref in added if ref.version)]


def _check(written: RuleSet) -> None:
    if len(msgspec.json.encode(written)) > MAX_RULE_SET_BYTES:
        raise TooLarge(f"A rule set may be at most {MAX_RULE_SET_BYTES} bytes of JSON")
    Rules(RulesRef("", 0), written)
    if written.deliveries and (missing := [stat for stat in DELIVERY_STATS if stat not in written.stats]):
        raise InvalidInput(f"With deliveries, stats must include {', '.join(missing)}", field="stats")
