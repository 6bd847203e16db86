// One team's total, athlete by athlete.

import { api, path } from "../core/api.js";
import { number } from "../core/format.js";
import { avatar } from "../ui/avatar.js";
import { facts, failure } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";

export function teamCard(contestId, nameOf) {
  const element = h("section.card.team", { hidden: true, ariaLabel: "Team" });
  let latest = 0;

  function line(athlete) {
    const role = athlete.isCaptain ? "C" : athlete.isViceCaptain ? "VC" : null;
    return h(
      "li",
      h("span.name", h("bdi", nameOf(athlete.playerId))),
      role && h("abbr.tag.leader", { title: athlete.isCaptain ? "Captain" : "Vice-captain" }, role),
      athlete.onBench && h("span.tag", "Bench"),
      h("small.sum", athlete.multiplier !== 1 && `${number(athlete.baseScore)} × ${number(athlete.multiplier)}`),
      h("span.points", number(athlete.adjustedScore)),
    );
  }

  async function breakdown(teamId) {
    const team = await api.get(path`api/v3/contests/${contestId}/teams/${teamId}`);
    const figures = { Rank: team.rank ? number(team.rank) : "–", Points: number(team.scoreText ?? team.totalScore) };
    if (team.prize) figures.Prize = number(team.prize);
    if (team.chip) figures.Chip = team.chip;
    const bestFirst = team.playerBreakdowns.toSorted((a, b) => b.adjustedScore - a.adjustedScore);
    return [facts(figures), h("ul.lineup", bestFirst.map(line))];
  }

  async function show(teamId) {
    const turn = ++latest;
    const body = teamId ? await breakdown(teamId).catch((error) => failure(error)) : null;
    if (turn !== latest) return;
    element.hidden = !teamId;
    if (teamId) fill(element, h("header", h("div.who", avatar(teamId, teamId), h("h2.name", h("bdi", teamId)))), body);
  }

  return { element, show };
}
