"""Checks a lineup against its contest's rules."""

from collections import Counter
from collections.abc import Mapping

import msgspec

from chalicelib.errors import RuleViolation, quoted
from chalicelib.fantasy.matches.models import Athlete
from chalicelib.fantasy.rules.engine import Rules
from chalicelib.fantasy.rules.models import Bounds
from chalicelib.fantasy.teams.models import Lineup


def checked_lineup(lineup: Lineup, rules: Rules, athletes: Mapping[str, Athlete]) -> Lineup:
    """Returns the lineup with its chip spelled as in the rule set, or raises `RuleViolation`."""
    if not _within(len(lineup.starters), rules.lineup.size):
        needed = _in_words(rules.lineup.size)
        raise RuleViolation(f"A lineup needs {needed} players, not {len(lineup.starters)}", field="players")
    if len(lineup.bench) > rules.lineup.bench:
        raise RuleViolation(f"The bench may hold at most {rules.lineup.bench} players", field="bench")
    squad = set()
    for field, picks in (("players", lineup.starters), ("bench", lineup.bench)):
        for athlete_id in picks:
            if athlete_id not in athletes:
                raise RuleViolation(f"{quoted(athlete_id)} is in none of the contest's matches", field=field)
            if athlete_id in squad:
                raise RuleViolation(f"{quoted(athlete_id)} is picked twice", field=field)
            squad.add(athlete_id)
    _check_mix(lineup, rules, athletes)
    _check_captains(lineup, rules, squad)
    return lineup if lineup.chip is None else msgspec.structs.replace(lineup, chip=_chip(lineup.chip, rules))


def _check_mix(lineup: Lineup, rules: Rules, athletes: Mapping[str, Athlete]) -> None:
    roles = Counter(athletes[athlete_id].role for athlete_id in lineup.starters)
    for role, bounds in rules.formation.items():
        if not _within(roles[role], bounds):
            raise RuleViolation(
                f"A lineup needs {_in_words(bounds)} {role}, not {roles[role]}", field="players"
            )
    if (most := rules.lineup.most_per_side) is not None:
        sides = Counter(athletes[athlete_id].side for athlete_id in (*lineup.starters, *lineup.bench))
        for side, picked in sides.items():
            if side is not None and picked > most:
                raise RuleViolation(f"At most {most} players may come from {quoted(side)}", field="players")


def _check_captains(lineup: Lineup, rules: Rules, squad: set[str]) -> None:
    for field, leader in (("captainId", lineup.captain), ("viceCaptainId", lineup.vice)):
        if leader is None and rules.lineup.captains_required:
            raise RuleViolation(f"{field} is required by the contest's rules", field=field)
        if leader is not None and leader not in squad:
            raise RuleViolation(f"{field} {quoted(leader)} is not in the team", field=field)
    if lineup.vice is not None and lineup.vice == lineup.captain:
        raise RuleViolation("The captain cannot also be the vice-captain", field="viceCaptainId")


def _chip(name: str, rules: Rules) -> str:
    for chip in rules.lineup.chips:
        if chip.lower() == name.lower():
            return chip
    offered = ", ".join(rules.lineup.chips) or "none"
    raise RuleViolation(f"There is no chip {quoted(name)}; this contest has {offered}", field="chip")


def _within(count: int, bounds: Bounds) -> bool:
    return bounds.min <= count <= bounds.max


def _in_words(bounds: Bounds) -> str:
    return str(bounds.min) if bounds.min == bounds.max else f"{bounds.min} to {bounds.max}"
