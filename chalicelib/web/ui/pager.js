import { number } from "../core/format.js";
import { iconButton } from "./cards.js";
import { h } from "./dom.js";

/** The foot of a list that is read `size` entries at a time. */
export function pager(size, onTurn) {
  let offset = 0;
  const range = h("span.muted");
  const back = iconButton("left", "Previous page", () => onTurn(Math.max(0, offset - size)));
  const on = iconButton("right", "Next page", () => onTurn(offset + size));
  const element = h("footer.pager", { hidden: true }, range, back, on);
  const show = (start, shown, total) => {
    offset = start;
    element.hidden = start === 0 && shown >= total;
    range.textContent = shown ? `${number(start + 1)}–${number(start + shown)} of ${number(total)}` : "";
    back.disabled = start === 0;
    on.disabled = start + shown >= total;
  };
  return { element, show };
}
