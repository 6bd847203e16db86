// One player: their submissions on a board, and the sanctions.

import { navigate, redrawPage } from "../core/address.js";
import { allPages, api, nullIfMissing, path, send, withoutEmpty } from "../core/api.js";
import { avatar } from "../ui/avatar.js";
import { badge, card, empty, failure } from "../ui/cards.js";
import { actionButton, confirmByName, formDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field, form, input, select } from "../ui/forms.js";
import { byOffset, listing, PAGE_SIZE } from "./listing.js";
import { submissionColumns } from "./submissions.js";

export async function players({ player = "", board = "default" }) {
  const boards = (await allPages("api/v1/boards", "boards")).map((one) => [one.board, one.board]);
  const lookup = form(
    "form.lookup",
    (values) => navigate("admin", "players", values),
    field("Player id", input("player", { id: "player-id", required: true, value: player })),
    field("Board", select("board", boards, board)),
    h("button.button.primary", { id: "look-up" }, "Look up"),
  );
  const found = player ? Promise.all([profileCard(player), submissionsCard(player, board)]) : Promise.resolve([]);
  return [h("section.card", lookup), await found.catch((error) => h("section.card", failure(error)))];
}

async function profileCard(id) {
  const [profile, { banned }] = await Promise.all([
    api.get(path`api/v1/players/${id}`).catch(nullIfMissing),
    api.get(path`api/v1/players/${id}/ban`),
  ]);
  const name = profile?.playerName ?? id;
  const about = [id, profile?.country, profile?.region].filter(Boolean).join(" · ");
  const who = h("div.who", avatar(id, name, profile?.avatarUrl), h("h2.name", h("bdi", name), h("small", about)));
  if (banned) who.append(badge("Banned", "bad"));
  const actions = h(
    "div.actions",
    banned ? actionButton("Restore", () => restore(id)) : h("button.button", { onclick: () => ban(id) }, "Ban"),
    actionButton("Export", () => download(id)),
    h("button.button.caution", { onclick: () => erase(id) }, "Erase"),
  );
  return h("section.card.profile", h("header", who, actions));
}

async function submissionsCard(id, board) {
  const read = async (offset) => {
    const page = await api.get(path`api/v1/boards/${board}/players/${id}/submissions`, { offset, limit: PAGE_SIZE });
    return byOffset(page.submissions, offset, page.total);
  };
  const none = empty("No submissions on this board");
  return card(`Submissions to ${board}`, null, await listing(submissionColumns(board), read, none));
}

function ban(id) {
  async function onSubmit(values) {
    await api.put(path`api/v1/players/${id}/ban`, withoutEmpty(values));
    done(`Banned ${id}`);
  }
  formDialog(
    { title: `Ban ${id}`, verb: "Ban", danger: true, onSubmit },
    h("p", "They leave every ranking and their new scores are refused. Restoring them brings their scores back."),
    field("Reason", input("reason"), "Optional. It goes in the admin log."),
  );
}

async function restore(id) {
  await api.delete(path`api/v1/players/${id}/ban`);
  done(`Restored ${id}`);
}

function erase(id) {
  confirmByName({
    title: `Erase ${id}`,
    verb: "Erase for good",
    name: id,
    warning: "Their profile, scores, rewards, friend lists and teams are erased everywhere. This can't be undone.",
    async onConfirm() {
      await api.delete(path`api/v1/players/${id}`);
      done(`Erased ${id}`);
    },
  });
}

// The reply is saved unparsed, so that no number is rounded to a double.
async function download(id) {
  const text = await send("GET", path`api/v1/players/${id}/export`);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: `player-${id}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function done(text) {
  toast(text);
  redrawPage();
}
