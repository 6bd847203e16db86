import { api } from "../core/api.js";
import { capitalized, moment, words } from "../core/format.js";
import { badge, card, empty } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { collapsible, listing, PAGE_SIZE } from "./listing.js";

const TONES = { done: "good", started: "warn" };

const COLUMNS = {
  When: ({ at, keyId }) => [moment(at), h("small", `Key ${keyId}`)],
  Action: ({ action, body }) => [
    h("strong", capitalized(words(action))),
    body.length > 2 && collapsible("Request", body),
  ],
  On: ({ targets }) => Object.entries(targets).map(([name, id]) => h("div", h("span.muted", `${words(name)} `), id)),
  Outcome: ({ outcome }) => badge(capitalized(words(outcome)), TONES[outcome] ?? "bad"),
};

export async function log() {
  const read = async (cursor) => {
    const page = await api.get("api/v1/admin-log", { cursor, limit: PAGE_SIZE });
    return { rows: page.actions, next: page.nextCursor };
  };
  return card("Newest first", null, await listing(COLUMNS, read, empty("No admin has changed anything yet")));
}
