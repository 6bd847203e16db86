// One ranking, for another site's iframe. It never reads a key, so it shows only what is public.

import { catchingUpNotice } from "../board/catching-up.js";
import { countdown } from "../board/countdown.js";
import { periodName } from "../board/periods.js";
import { followRanking, playerRow } from "../board/source.js";
import { api, path } from "../core/api.js";
import { plural } from "../core/format.js";
import { empty, failure } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";
import { connectionBadge } from "../ui/hero.js";
import { RankTable } from "../ui/rank-table.js";

const query = new URLSearchParams(location.search);
const selection = {
  board: query.get("board") || query.get("gameMode") || "default",
  period: query.get("period")?.toLowerCase() || "alltime",
  periodKey: query.get("periodKey"),
  region: query.get("region"),
};
const limit = Math.min(Math.max(Number.parseInt(query.get("limit"), 10) || 10, 1), 100);
const main = document.querySelector("main");

async function show() {
  const board = await api.get(path`api/v1/boards/${selection.board}`);
  const { signal } = new AbortController();
  const title = (document.title = query.get("title") || board.board);
  const [badge, clock] = [connectionBadge(), countdown(signal, () => feed.refresh())];
  const table = new RankTable({ label: title, heading: "Player" });
  const [notice, total, reset] = [h("div"), h("span"), h("span", { hidden: true }, "Resets in ", clock.left)];
  const catchingUp = catchingUpNotice();
  const scope = [selection.periodKey ?? periodName(selection.period), selection.region].filter(Boolean);
  fill(
    main,
    h("header", h("div", h("h1", title), h("p.muted", scope.join(" · "))), badge.element),
    catchingUp.element,
    h("div.scroller", { tabIndex: 0 }, table.element, notice),
    h("footer.muted", total, reset),
  );
  const feed = followRanking(selection, { limit }, signal, {
    onStatus: badge.show,
    onData(page) {
      table.show(
        page.entries.map((entry) => playerRow(entry, board)),
        page.periodKey,
      );
      fill(notice, !page.entries.length && empty("No scores yet"));
      catchingUp.show(page.catchingUp);
      total.textContent = plural(page.total, "player");
      reset.hidden = !page.resetsAt || Boolean(selection.periodKey);
      clock.setDeadline(page.resetsAt);
    },
    onError(error) {
      table.show([]);
      catchingUp.show(false);
      fill(notice, failure(error));
    },
  });
}

function start() {
  show().catch((error) => {
    fill(main, failure(error));
    if (error.passing) setTimeout(start, 5000);
  });
}

document.documentElement.dataset.theme = query.get("theme") ?? "";
start();
