// Correcting a match, and its audit log.

import { navigate, redrawPage } from "../core/address.js";
import { api, path } from "../core/api.js";
import { moment, number, plural, signed } from "../core/format.js";
import { listedContests } from "../contest/page.js";
import { card, empty, failure } from "../ui/cards.js";
import { toast } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { field, form, input, jsonField, select } from "../ui/forms.js";
import { byOffset, collapsible, listing, PAGE_SIZE } from "./listing.js";

const KINDS = { adjust: "Adjust a player's points", replace: "Replace an event", void: "Void an event" };

export async function corrections(query) {
  const known = [...new Set((await listedContests()).flatMap((contest) => contest.matchIds))];
  const matchId = query.match ?? known[0] ?? "";
  const lookup = form(
    "form.lookup",
    (values) => navigate("admin", "corrections", values),
    field("Match id", input("match", { id: "match-id", required: true, value: matchId, list: "matches" })),
    h(
      "datalist",
      { id: "matches" },
      known.map((value) => h("option", { value })),
    ),
    h("button.button", { id: "open-match" }, "Open"),
  );
  const found = matchId ? await matchCards(matchId).catch((error) => h("section.card", failure(error))) : null;
  return [h("section.card", lookup), found];
}

async function matchCards(matchId) {
  const [{ players }, { events }] = await Promise.all([
    api.get(path`api/v3/matches/${matchId}`),
    api.get(path`api/v3/matches/${matchId}/events`),
  ]);
  const names = new Map(players.map(({ playerId, name }) => [playerId, name ?? playerId]));
  const eventIds = [...new Set(events.map((event) => event.eventId).filter(Boolean))];
  return [
    card("New correction", null, correctionForm(matchId, names, eventIds)),
    card("Audit log", null, await auditLog(matchId, (id) => names.get(id) ?? id)),
  ];
}

function correctionForm(matchId, names, eventIds) {
  // The form keeps one id, so that a retry after a timeout counts only once.
  const correctionId = `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  const eventId = input("eventId", { required: true, list: "events", onchange: () => loadEvent() });
  const event = h("textarea", { name: "event", required: true, rows: 8, spellcheck: false });
  const fields = {
    player: field("Player", select("playerId", [...names], [...names.keys()][0])),
    points: field("Points to add", input("adjustment", { required: true, placeholder: "2, or -1.5" })),
    eventId: field("Event id", eventId),
    event: field("The event as it should be", event, "JSON, as the feed sends it. An event id loads what stands now."),
  };
  const kind = select("kind", KINDS, "adjust", { onchange: () => arrange() });
  const [row, below] = [h("div.fields"), h("div")];

  function arrange() {
    const own = kind.value === "adjust" ? [fields.player, fields.points] : [fields.eventId];
    while (row.children.length > 1) row.lastChild.remove();
    row.append(...own);
    fill(below, kind.value === "replace" && fields.event);
    below.hidden = kind.value !== "replace";
  }

  async function loadEvent() {
    const typed = event.value;
    const read = async () => (await api.get(path`api/v3/matches/${matchId}/events/${eventId.value}`)).revisions;
    const standing = (await read().catch(() => [])).find((revision) => revision.stands)?.event;
    if (!standing || event.value !== typed) return;
    event.value = JSON.stringify({ ...standing, eventId: undefined, revision: undefined }, null, 2);
  }

  function change(values) {
    if (values.kind === "adjust") return { playerId: values.playerId, adjustment: values.adjustment.trim() };
    const content = values.kind === "void" ? { void: true } : jsonField(values, "event");
    return { event: { ...content, eventId: values.eventId } };
  }

  async function submit(values) {
    const correction = { correctionId, matchId, reason: values.reason, ...change(values) };
    const { affectedTeams } = await api.post("api/v3/scores/correct", correction);
    toast(`Corrected: ${plural(affectedTeams, "team")} affected`);
    redrawPage();
  }

  row.append(field("Correction", kind));
  arrange();
  return form(
    "form.stack",
    submit,
    row,
    below,
    h(
      "datalist",
      { id: "events" },
      eventIds.map((value) => h("option", { value })),
    ),
    field("Reason", input("reason", { required: true })),
    h("div.actions", h("button.button.primary", "Submit the correction")),
  );
}

function auditLog(matchId, nameOf) {
  const what = ({ event, replaced, playerId, adjustment }) =>
    event
      ? collapsible(
          `${event.void ? "Voided" : "Replaced"} ${event.eventId}`,
          JSON.stringify({ replaced, event }, null, 2),
        )
      : h("small", `${signed(adjustment)} for ${nameOf(playerId)}`);
  const columns = {
    When: (one) => [moment(one.at), h("small", `Key ${one.keyId}`)],
    Why: (one) => [one.reason, what(one)],
    Points: ({ players }) =>
      players.map(({ playerId, before, after }) =>
        h("div", `${nameOf(playerId)} ${number(before)} → ${number(after)}`),
      ),
    "Teams#": (one) => number(one.affectedTeams),
  };
  const read = async (offset) => {
    const page = await api.get(path`api/v3/matches/${matchId}/corrections`, { offset, limit: PAGE_SIZE });
    return byOffset(page.corrections, offset, page.total);
  };
  return listing(columns, read, empty("No corrections to this match"));
}
