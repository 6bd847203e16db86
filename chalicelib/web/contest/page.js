// A live contest: its standings, one team's breakdown, and the events that move them.

import { navigate, replaceAddress } from "../core/address.js";
import { allPages, api, path } from "../core/api.js";
import { capitalized, number, plural, score } from "../core/format.js";
import { throttled } from "../core/timing.js";
import { empty, failure } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";
import { form, input } from "../ui/forms.js";
import { connectionBadge, hero, stat, titlePicker } from "../ui/hero.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { RankTable } from "../ui/rank-table.js";
import { followContest } from "./source.js";
import { teamCard } from "./team.js";
import { eventTicker } from "./ticker.js";

const PAGE_SIZE = 50;
const BREAKDOWN_MS = 1000;
const SETTLED = ["final", "void"];

export async function page({ name, query }, signal) {
  const contests = await listedContests();
  const contestId = name || contests[0]?.contestId;
  if (!contestId) {
    const advice = ["Create one through the API, or run ", h("code", "rankline demo"), "."];
    return [
      hero({ eyebrow: "Fantasy", title: h("h1", "Contests"), summary: "Live standings, event by event" }),
      h("div.column.lone", h("section.card", empty("No contests yet", advice))),
    ];
  }
  const contest = await api.get(path`api/v3/contests/${contestId}`);
  const matches = await Promise.all(contest.matchIds.map((id) => api.get(path`api/v3/matches/${id}`)));
  const names = new Map(matches.flatMap((match) => match.players).map((player) => [player.playerId, player.name]));
  signal.throwIfAborted();
  return contestPage(contest, contests, (id) => names.get(id) ?? id, query.team, signal);
}

/** Live contests first, then newest first. */
export async function listedContests() {
  const isLive = (contest) => contest.state === "live";
  const contests = await allPages("api/v3/contests", "contests");
  return contests.sort((a, b) => isLive(b) - isLive(a) || Date.parse(b.createdAt) - Date.parse(a.createdAt));
}

function contestPage(contest, contests, nameOf, chosenTeam, signal) {
  const { contestId } = contest;
  const [connection, teams, leader, state] = [connectionBadge(), stat("Teams"), stat("Top score"), stat("State")];
  const [ticker, team, notice] = [eventTicker(nameOf), teamCard(contestId, nameOf), h("div")];
  const table = new RankTable({ label: "Standings", heading: "Team", scoreHeading: "Points", onSelect: choose });
  const pages = pager(PAGE_SIZE, follow);
  let following = null;
  let firstTeam = null;

  // Until the viewer picks a team, show the leader's breakdown.
  const showTeam = () => team.show(chosenTeam ?? firstTeam);
  const showTeamSoon = throttled(BREAKDOWN_MS, signal, showTeam);

  async function choose(teamId) {
    chosenTeam = teamId || null;
    replaceAddress("contests", contestId, { team: chosenTeam });
    table.select(chosenTeam);
    await showTeam();
    team.element.scrollIntoView({ block: "nearest" });
  }

  function draw({ entries, total, recentEvents, ...standings }, offset) {
    table.show(entries.map(teamRow), offset);
    pages.show(offset, entries.length, total);
    ticker.show(recentEvents);
    const why = standings.state === "void" ? "This contest is void." : "Teams are ranked once the contest is locked.";
    fill(notice, !entries.length && empty("No standings", why));
    teams.value.textContent = number(total);
    state.value.textContent = capitalized(standings.state);
    if (offset === 0) {
      firstTeam = entries[0]?.teamId;
      leader.value.textContent = firstTeam ? score(entries[0]) : "–";
      leader.note.textContent = firstTeam ?? "";
    }
    showTeamSoon();
  }

  function follow(offset) {
    following?.abort();
    following = new AbortController();
    scrollTo(0, 0);
    followContest(contest, { limit: PAGE_SIZE, offset }, AbortSignal.any([signal, following.signal]), {
      onStatus: connection.show,
      onData(standings) {
        draw(standings, offset);
        if (SETTLED.includes(standings.state)) connection.show("closed");
      },
      onError(error) {
        table.show([]);
        fill(notice, failure(error));
      },
    });
  }

  const paid = contest.prizes.reduce((places, { ranks: [first, last] }) => places + last - first + 1, 0);
  teams.note.textContent = paid ? plural(paid, "prize") : "";
  table.select(chosenTeam);
  follow(0);

  const choices = new Map([...contests, contest].map((one) => [one.contestId, one.name ?? one.contestId]));
  const search = input("teamId", { type: "search", placeholder: "Find a team by id", ariaLabel: "Find a team by id" });
  const finder = form("form.search", ({ teamId }) => choose(teamId), icon("search"), search);
  return [
    hero({
      eyebrow: ["Fantasy contest", connection.element],
      title: titlePicker("Contest", [...choices], contestId, (id) => navigate("contests", id)),
      summary: `${contest.ruleSet} · ${contest.matchIds.join(", ")}`,
      stats: [teams, leader, state],
    }),
    h(
      "div.column.split.contest",
      h("section.card", h("header", h("h2", "Standings"), finder), table.element, notice, pages.element),
      h("aside", team.element, ticker.element),
    ),
  ];
}

function teamRow(entry) {
  const detail = entry.prize ? `Prize ${number(entry.prize)}` : null;
  return { id: entry.teamId, rank: entry.rank, name: entry.teamId, detail, score: score(entry) };
}
