// Creating a board and changing one. Common settings have their own fields, and the rest are entered as JSON.

import { navigate } from "../core/address.js";
import { api, nullIfMissing, path } from "../core/api.js";
import { capitalized } from "../core/format.js";
import { periodName } from "../board/periods.js";
import { CHOICES } from "../board/summary.js";
import { formDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { badField, checkbox, field, input, jsonField, select } from "../ui/forms.js";

const PERIODS = ["daily", "weekly", "monthly", "season"];
const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const WRITERS = { server: "Servers only", players: "Players too" };
const AS_TYPED = ["operator", "order", "ties", "timezone", "weekStart", "writers"];
const DEFAULTS = {
  board: "",
  operator: "best",
  order: "desc",
  ties: "first",
  decimals: 0,
  timezone: "UTC",
  weekStart: "monday",
  writers: "server",
  periods: ["daily", "weekly", "monthly"],
  private: false,
  publicMetadata: false,
};

export function createBoard() {
  boardForm({ title: "New board", verb: "Create the board" }, DEFAULTS, async (name, settings) => {
    // A PUT would replace an existing board, which the "New board" form must not do.
    if (await api.get(path`api/v1/boards/${name}`).catch(nullIfMissing)) {
      throw badField("board", `There is already a board “${name}”`);
    }
    await api.put(path`api/v1/boards/${name}`, settings);
    toast(`Created ${name}`);
  });
}

export function editBoard(board) {
  boardForm({ title: `Edit ${board.board}`, verb: "Save" }, board, async (_, settings) => {
    // Send only what was changed, so that the rest stays exactly as it is stored.
    const changes = Object.entries(settings).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(board[key]),
    );
    await api.patch(path`api/v1/boards/${board.board}`, Object.fromEntries(changes));
    toast(`Saved ${board.board}`);
  });
}

function boardForm(wording, board, save) {
  const others = Object.fromEntries(Object.entries(board).filter(([key]) => !(key in DEFAULTS)));

  async function onSubmit(values) {
    await save(values.board, {
      ...Object.fromEntries(AS_TYPED.map((name) => [name, values[name]])),
      decimals: Number(values.decimals),
      periods: PERIODS.filter((period) => period in values),
      private: "private" in values,
      publicMetadata: "publicMetadata" in values,
      ...(values.others.trim() ? jsonField(values, "others") : {}),
    });
    navigate("admin", "boards");
  }

  const zones = ["UTC", ...Intl.supportedValuesOf("timeZone")].map((value) => h("option", { value }));
  const text = board.board ? JSON.stringify(others, null, 2) : "";
  const placeholder = '{"subscores": [{"name": "time", "order": "asc"}], "antiCheat": {"maxPerHour": 60}}';
  formDialog(
    { ...wording, onSubmit },
    field("Name", input("board", { required: true, value: board.board, disabled: Boolean(board.board) })),
    h(
      "div.fields",
      field("Scoring", select("operator", CHOICES.operator, board.operator)),
      field("Order", select("order", CHOICES.order, board.order)),
      field("Ties", select("ties", CHOICES.ties, board.ties)),
      field("Decimal places", input("decimals", { type: "number", min: 0, max: 6, value: board.decimals })),
      field("Time zone", [
        input("timezone", { value: board.timezone, list: "zones" }),
        h("datalist", { id: "zones" }, zones),
      ]),
      field(
        "Week starts on",
        select(
          "weekStart",
          DAYS.map((day) => [day, capitalized(day)]),
          board.weekStart,
        ),
      ),
    ),
    h(
      "fieldset",
      h("legend", "Periods"),
      PERIODS.map((one) => checkbox(periodName(one), one, board.periods.includes(one))),
    ),
    h(
      "div.fields",
      field("Who submits", select("writers", WRITERS, board.writers)),
      h(
        "fieldset",
        h("legend", "Reading"),
        checkbox("Private", "private", board.private),
        checkbox("Public metadata", "publicMetadata", board.publicMetadata),
      ),
    ),
    h(
      "details",
      h("summary", "Regions, subscores, rewards, anti-cheat and retention"),
      field(
        "Further settings",
        h("textarea", { name: "others", rows: 7, value: text, placeholder, spellcheck: false }),
        "JSON, as the API takes it. A setting that is left out keeps its value.",
      ),
    ),
  );
}
