// A contest's latest events, one line each.

import { signed, time, words } from "../core/format.js";
import { card, empty } from "../ui/cards.js";
import { fill, flash, h } from "../ui/dom.js";

export function eventTicker(nameOf) {
  const list = h("ol.ticker");
  const quiet = empty("No events yet", "The match's feed appears here.");
  let items = null;

  function item(event) {
    const { mark, kind, title, detail } = describeEvent(event, nameOf);
    const element = h(
      "li.who",
      h("span.ball", { "data-kind": kind, ariaHidden: "true" }, mark),
      h("span.name", { title: `${title}: ${detail}` }, h("bdi", title), h("small", detail)),
      h("time", { dateTime: event.at }, time(event.at)),
    );
    if (items) flash(element);
    return element;
  }

  function show(events) {
    const keyOf = (e) => JSON.stringify([e.matchId, e.eventId, e.revision ?? 0, e.correctionId]);
    items = new Map(events.map((event) => [keyOf(event), items?.get(keyOf(event)) ?? item(event)]));
    fill(list, [...items.values()]);
    quiet.hidden = events.length > 0;
  }

  return { element: card("Latest events", null, list, quiet), show };
}

function describeEvent(event, nameOf) {
  const credits = event.stats.map(
    ({ playerId, stat, amount }) => `${nameOf(playerId)} ${signed(amount)} ${words(stat)}`,
  );
  if (event.correctionId || event.void) {
    const title = event.void ? "Event voided" : "Correction";
    return { mark: "±", kind: "correction", title, detail: credits.join(", ") || (event.eventId ?? "Points adjusted") };
  }
  const ball = event.innings && describeBall(event, nameOf);
  if (ball) return ball;
  const athletes = [...new Set(event.stats.map(({ playerId }) => nameOf(playerId)))];
  const own = event.stats.map(({ stat, amount }) => `${signed(amount)} ${words(stat)}`);
  const detail = (athletes.length === 1 ? own : credits).join(", ");
  return { mark: "+", title: athletes.join(", ") || `Event ${event.eventId}`, detail };
}

function describeBall(event, nameOf) {
  const credit = (name) => event.stats.find(({ stat, amount }) => stat === name && amount > 0);
  const [out, runs, bowled] = [credit("dismissed"), credit("runs"), credit("balls_bowled")];
  const batter = out ?? runs ?? credit("balls_faced");
  if (!batter) return null;
  const name = nameOf(batter.playerId);
  const detail = `Over ${event.over + 1}${bowled ? `, from ${nameOf(bowled.playerId)}` : ""}`;
  if (out) return { mark: "W", kind: "wicket", title: `${name} is out`, detail };
  if (!runs) return { mark: "•", title: `No run for ${name}`, detail };
  const kind = credit("fours") || credit("sixes") ? "boundary" : undefined;
  return { mark: runs.amount, kind, title: `${name} ${kind ? "hits" : "runs"} ${runs.amount}`, detail };
}
