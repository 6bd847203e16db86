import { link, navigate } from "../core/address.js";
import { allPages, api, path } from "../core/api.js";
import { boardSummary } from "../board/summary.js";
import { periodName } from "../board/periods.js";
import { badge, card, table } from "../ui/cards.js";
import { confirmByName, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { createBoard, editBoard } from "./board-form.js";
import { showCondition } from "./repair.js";

export async function boards() {
  const columns = {
    Board: (board) => [
      h("a", { href: link("boards", board.board) }, board.board),
      board.private && [" ", badge("Private")],
      h("small", boardSummary(board)),
    ],
    Periods: (board) => [["alltime", ...board.periods].map(periodName).join(", "), h("small", board.timezone)],
    "": (board) =>
      h(
        "div.actions",
        h("button.button", { onclick: () => editBoard(board) }, "Edit"),
        h("button.button", { onclick: () => showCondition(board.board) }, "State"),
        h("button.button.caution", { onclick: () => remove(board.board) }, "Delete"),
      ),
  };
  const create = h("button.button.primary", { id: "new-board", onclick: createBoard }, "New board");
  return card("All boards", create, table(columns, await allPages("api/v1/boards", "boards")));
}

function remove(name) {
  confirmByName({
    title: `Delete ${name}`,
    verb: "Delete the board",
    name,
    warning: "Its scores and rankings go with it. This can't be undone.",
    async onConfirm() {
      await api.delete(path`api/v1/boards/${name}`);
      toast(`Deleted ${name}`);
      navigate("admin", "boards");
    },
  });
}
