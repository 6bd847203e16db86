// Submissions in a table, and the decisions that an admin makes on them.

import { link, redrawPage } from "../core/address.js";
import { api, path, withoutEmpty } from "../core/api.js";
import { capitalized, moment, number, score, words } from "../core/format.js";
import { badge } from "../ui/cards.js";
import { formDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field, input } from "../ui/forms.js";
import { collapsible } from "./listing.js";

const TONES = { counted: "good", held: "warn", refused: "bad", rejected: "bad" };

const DECISIONS = {
  Approve: {
    effect: "It is ranked as of when it was achieved.",
    send: (route, reason) => api.post(`${route}/approve`, reason),
  },
  Reject: {
    effect: "It is turned down for good.",
    send: (route, reason) => api.post(`${route}/reject`, reason),
  },
  Retract: {
    effect: "The player's standings, past periods included, are worked out again from their other scores.",
    send: (route, reason) => api.delete(route, reason),
  },
};
const OPEN_TO = { held: ["Approve", "Reject"], counted: ["Retract"] };

export function playerColumn(board) {
  return {
    Player: ({ playerId }) => h("a", { href: link("admin", "players", { player: playerId, board }) }, playerId),
  };
}

export function submissionColumns(board) {
  return {
    Accepted: (one) => [moment(one.acceptedAt), collapsible("Details", details(one))],
    "Score#": (one) => [
      h("strong", score(one)),
      one.subscores && h("small", one.subscores.map((v) => number(v)).join(" · ")),
    ],
    Status: ({ status, reason, decision }) => [
      badge(capitalized(status), TONES[status]),
      h("small", decision?.reason ?? (reason && words(reason))),
    ],
    "": (one) =>
      h(
        "div.actions",
        OPEN_TO[one.status]?.map((verb) => h("button.button", { onclick: () => decide(verb, board, one) }, verb)),
      ),
  };
}

function details({ submissionId, region, achievedAt, keyId, metadata, decision }) {
  return JSON.stringify(withoutEmpty({ submissionId, region, achievedAt, keyId, metadata, decision }), null, 2);
}

function decide(verb, board, submission) {
  const { playerId, submissionId } = submission;
  async function onSubmit(values) {
    const route = path`api/v1/boards/${board}/players/${playerId}/submissions/${submissionId}`;
    const { outcome } = await DECISIONS[verb].send(route, withoutEmpty(values));
    toast(`${capitalized(outcome)} ${score(submission)} by ${playerId}`);
    redrawPage();
  }
  formDialog(
    { title: `${verb} ${score(submission)} by ${playerId}`, verb, danger: verb !== "Approve", onSubmit },
    h("p", DECISIONS[verb].effect),
    field("Reason", input("reason"), "Optional. It is kept with the decision."),
  );
}
