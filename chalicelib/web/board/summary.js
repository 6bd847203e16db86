const OPERATORS = { best: "Best score counts", latest: "Latest score counts", sum: "Scores add up" };
const ORDERS = { desc: "Highest first", asc: "Lowest first" };
const TIES = { first: "Earlier wins a tie", shared: "Ties share a rank", dense: "Ties share, no gaps" };

export const CHOICES = { operator: OPERATORS, order: ORDERS, ties: TIES };

/** How a board ranks, in a line. */
export function boardSummary(board) {
  return [OPERATORS[board.operator], ORDERS[board.order], TIES[board.ties]].join(" · ");
}
