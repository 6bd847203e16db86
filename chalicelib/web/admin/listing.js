// A table that grows a page at a time.

import { table } from "../ui/cards.js";
import { actionButton } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";

export const PAGE_SIZE = 50;

/** `read(position)` returns { rows, next }, where `next` is the following page's position or null. */
export async function listing(columns, read, whenEmpty) {
  const element = h("div");
  const rows = [];

  async function extend(position) {
    const { rows: found, next } = await read(position);
    rows.push(...found);
    const more = next
      ? h(
          "div.more",
          actionButton("Show more", () => extend(next)),
        )
      : null;
    fill(element, rows.length ? table(columns, rows) : whenEmpty, more);
  }

  await extend(null);
  return element;
}

/** A page of a route that is read by offset. */
export function byOffset(rows, offset, total) {
  const end = (offset ?? 0) + rows.length;
  return { rows, next: end < total ? end : null };
}

export function collapsible(summary, text) {
  return h("details", h("summary", summary), h("pre", text));
}
