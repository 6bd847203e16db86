import { navigate } from "../core/address.js";
import { allPages, api, path } from "../core/api.js";
import { card, empty } from "../ui/cards.js";
import { select } from "../ui/forms.js";
import { listing, PAGE_SIZE } from "./listing.js";
import { playerColumn, submissionColumns } from "./submissions.js";

export async function review(query) {
  const boards = await allPages("api/v1/boards", "boards");
  const board = query.board ?? boards.find((one) => one.antiCheat?.outliers)?.board ?? "default";
  const picker = select(
    "board",
    boards.map((one) => [one.board, one.board]),
    board,
    {
      id: "review-board",
      ariaLabel: "Board",
      onchange: () => navigate("admin", "review", { board: picker.value }),
    },
  );
  const read = async (cursor) => {
    const page = await api.get(path`api/v1/boards/${board}/held`, { cursor, limit: PAGE_SIZE });
    return { rows: page.submissions, next: page.nextCursor };
  };
  const none = empty("Nothing to review", "Scores that a board's outlier check holds appear here.");
  return card(
    "Oldest first",
    picker,
    await listing({ ...playerColumn(board), ...submissionColumns(board) }, read, none),
  );
}
