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
    """Contests store these as version 1 permanently, so a changed set must ship under a new id."""
    files = sorted(_BUILT_IN.glob("*.json"))
    return {file.stem: msgspec.json.decode(file.read_bytes(), type=RuleSet) for file in files}


class RuleSets:
    def __init__(self, versions: Logs[RuleSet], names: ItemSets) -> None:
        self._versions = versions
        self._names = names
        self._compiled: dict[RulesRef, Rules] = {}

    def put(self, rule_set_id: str, definition: RuleSet) -> Rules:
        """Adds a version, unless it equals the latest."""
        _check(definition)
        if definition == built_in().get(rule_set_id):
            return self.latest(rule_set_id)
        if rule_set_id in built_in():
            raise Conflict(f"{quoted(rule_set_id)} is built in; store your changes under another id")
        self._names.put(_ALL, rule_set_id)
        while True:
            version, latest = self._versions.last(rule_set_id)
            if latest == definition:
                return self.get(RulesRef(rule_set_id, version))
            self._versions.append(rule_set_id, version + 1, definition)

    def latest(self, rule_set_id: str, field: str | None = None) -> Rules:
        version = 1 if rule_set_id in built_in() else self._versions.last(rule_set_id)[0]
        if not version:
            refusal = InvalidInput if field else NotFound
            raise refusal(f"There is no rule set {quoted(rule_set_id)}", field=field)
        return self.get(RulesRef(rule_set_id, version))

    def get(self, ref: RulesRef) -> Rules:
        if ref not in self._compiled:
            shipped = built_in().get(ref.id) if ref.version == 1 else None
            definition = shipped or self._versions.at(ref.id, ref.version)
            if definition is None:
                raise NotFound(f"There is no version {ref.version} of rule set {quoted(ref.id)}")
            self._compiled[ref] = Rules(ref, definition)
        return self._compiled[ref]

    def all(self) -> list[Rules]:
        """The latest version of each. A name is stored before its first version, so it may have none."""
        added = [RulesRef(item.name, self._versions.last(item.name)[0]) for item in self._names.all(_ALL)]
        return [*map(self.latest, built_in()), *(self.get(ref) for ref in added if ref.version)]


def _check(definition: RuleSet) -> None:
    if len(msgspec.json.encode(definition)) > MAX_RULE_SET_BYTES:
        raise TooLarge(f"A rule set may be at most {MAX_RULE_SET_BYTES} bytes of JSON")
    Rules(RulesRef("", 0), definition)
    if definition.deliveries and (
        missing := [stat for stat in DELIVERY_STATS if stat not in definition.stats]
    ):
        raise InvalidInput(f"With deliveries, stats must include {', '.join(missing)}", field="stats")
