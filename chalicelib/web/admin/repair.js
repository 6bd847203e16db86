// A board's state in Redis, with verify and rebuild.

import { api, path } from "../core/api.js";
import { number, plural } from "../core/format.js";
import { repeat } from "../core/timing.js";
import { badge, facts, failure, table } from "../ui/cards.js";
import { actionButton, dialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";

const REFRESH_MS = 2000;
const MOST_SHOWN = 100;

const COLUMNS = {
  Player: ({ playerId }) => playerId,
  Ranking: ({ period, periodKey, region }) => [...new Set([period, periodKey, region])].filter(Boolean).join(" "),
  Problem: ({ problem }) => problem,
  "Ledger#": ({ expected }) => (expected === null ? "–" : number(expected)),
  "Redis#": ({ found }) => (found === null ? "–" : number(found)),
};

export function showCondition(board) {
  const [state, findings] = [h("div.stack"), h("div.stack", { role: "status" })];
  const closed = new AbortController();
  const draw = ({ condition, catchingUp, shards, rebuilding, percentRebuilt, rebuildError }) => {
    const rebuild = rebuilding ? `${percentRebuilt ?? 0}% done` : "Not running";
    fill(
      state,
      facts({ "In Redis": conditionBadge(condition, catchingUp), Shards: number(shards), Rebuild: rebuild }),
      catchingUp && h("p", "Redis lost some writes, and they are being replayed. This needs no rebuild."),
      condition === "behind" && h("p", "They are ranked once Redis has room. This needs no rebuild."),
      rebuildError && h("p", `${rebuildError}.`),
    );
  };
  const rebuild = async () => {
    draw(await api.post(path`api/v1/boards/${board}/rebuild`));
    fill(findings, h("p", "The rebuild has started. Reads and writes go on meanwhile."));
  };
  const actions = h(
    "div.actions",
    actionButton("Verify", () => verify(board, findings, closed.signal)),
    actionButton("Rebuild", rebuild),
  );
  const advice = h("p.muted", "Verify compares the rankings with the ledger. Rebuild makes them again from it.");
  const opened = dialog(`State of ${board}`, h("div.stack", state, advice, findings, actions));
  opened.addEventListener("close", () => closed.abort());
  repeat(REFRESH_MS, closed.signal, () =>
    api.get(path`api/v1/boards/${board}/state`).then(draw, (error) => fill(state, failure(error))),
  );
}

function conditionBadge(condition, catchingUp) {
  if (condition === "behind") return badge("Scores are waiting", "bad");
  if (condition !== "whole") return badge("Incomplete", "bad");
  return catchingUp ? badge("Catching up", "warn") : badge("Whole", "good");
}

async function verify(board, findings, signal) {
  let [players, count, shown, queued, cursor] = [0, 0, [], false, null];
  fill(findings, h("p", "Comparing…"));
  do {
    const piece = await api.post(path`api/v1/boards/${board}/verify`, { cursor }).catch((error) => {
      fill(findings);
      throw error;
    });
    players += piece.playersCompared;
    count += piece.differences.length;
    shown = [...shown, ...piece.differences].slice(0, MOST_SHOWN);
    queued ||= piece.scoresQueued;
    cursor = piece.nextCursor;
    const verdict = cursor ? "Comparing…" : count ? `${plural(count, "difference")}.` : "No differences.";
    fill(
      findings,
      h("p", h("strong", verdict), ` ${plural(players, "player")} compared.`),
      count > 0 && queued && h("p.muted", "Scores were queued, so a difference may be only a score on its way."),
      count > 0 && table(COLUMNS, shown),
    );
  } while (cursor && !signal.aborted);
}
