// The controls that choose a board's ranking: period, earlier periods and region.

import { api } from "../core/api.js";
import { iconButton } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";
import { select } from "../ui/forms.js";
import { keyName, periodName, shiftedKey } from "./periods.js";

/** `choose` is called with the changed fields, and must apply them to `selection`. */
export function rankingPickers(board, regions, selection, choose) {
  const periods = ["alltime", ...board.periods].map((period) => {
    const onchange = () => choose({ period, periodKey: null });
    const radio = h("input", { type: "radio", name: "period", checked: period === selection.period, onchange });
    return h("label", radio, h("span", periodName(period)));
  });
  const scopes = [["", "All regions"], ...regions.map((code) => [code, code])];
  const region = select("region", scopes, selection.region ?? "", {
    ariaLabel: "Region",
    hidden: regions.length === 0,
    onchange: () => choose({ region: region.value || null }),
  });
  const history = historyPicker(selection, choose);
  const segments = h("div.segments", { role: "radiogroup", ariaLabel: "Period" }, periods);
  return { elements: [segments, history.element, region], show: history.show };
}

// Steps a period at a time, or jumps to any that has closed with entries.
function historyPicker(selection, choose) {
  let shownKey = null;
  let known = { scope: null };
  const pick = (key) => key && choose({ periodKey: key === known.current ? null : key });
  const step = (steps) => pick(shiftedKey(selection.period, shownKey, steps));
  const earlier = iconButton("left", "Earlier period", () => step(-1));
  const later = iconButton("right", "Later period", () => shownKey !== known.current && step(1));
  const list = h("select", { ariaLabel: "History", onchange: () => pick(list.value) });
  const element = h("div.stepper", { hidden: true }, earlier, list, later);

  function draw() {
    const keys = [...new Set([known.current, shownKey, ...known.closed])].filter(Boolean);
    keys.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    fill(
      list,
      keys.map((value) => h("option", { value }, keyName(selection.period, value))),
    );
    list.value = shownKey;
    earlier.ariaDisabled = String(!shiftedKey(selection.period, shownKey, -1));
    later.ariaDisabled = String(shownKey === known.current);
  }

  async function loadClosedPeriods(found) {
    const query = { ...selection, periodKey: null };
    const [closed, current] = await Promise.allSettled([
      api.get("api/v1/leaderboard/periods", query),
      selection.periodKey && api.get("api/v1/leaderboard/top", { ...query, limit: 1 }),
    ]);
    found.closed = closed.value?.periods.map(({ periodKey }) => periodKey) ?? [];
    found.current ??= current.value?.periodKey;
    if (found === known && !element.hidden) draw();
  }

  /** Sets the displayed period. */
  function show(periodKey) {
    element.hidden = !periodKey || selection.period === "alltime";
    const scope = JSON.stringify([selection.period, selection.region]);
    if (element.hidden || (scope === known.scope && periodKey === shownKey)) return;
    shownKey = periodKey;
    if (scope !== known.scope) loadClosedPeriods((known = { scope, closed: [] }));
    if (!selection.periodKey) known.current = periodKey;
    draw();
  }

  return { element, show };
}
