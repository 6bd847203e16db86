import { api, path } from "../core/api.js";
import { bytes, moment, number, plural } from "../core/format.js";
import { repeat } from "../core/timing.js";
import { badge, card, empty, facts, failure, table } from "../ui/cards.js";
import { actionButton, dialog, toast } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";

const REFRESH_MS = 5000;

export async function health(_, signal) {
  let shown = null;
  const [service, queues] = [h("div"), h("div")];
  repeat(REFRESH_MS, signal, async () => {
    try {
      const status = await api.get("api/v1/operations/status");
      fill(service, serviceCard(status));
      // Redrawn only when it has changed, so that its buttons keep the focus.
      if (shown !== (shown = JSON.stringify(status.queues))) fill(queues, queueCard(status.queues));
    } catch (error) {
      shown = null;
      fill(service, h("section.card", failure(error)));
      fill(queues);
    }
  });
  return [service, queues];
}

function serviceCard({ healthy, problems, version, redis, redisFull }) {
  const limit = redis.maxBytes ? ` of ${bytes(redis.maxBytes)}` : "";
  const memory = redis.reachable ? { Shards: number(redis.shards), Memory: bytes(redis.usedBytes) + limit } : {};
  const state = redisFull ? "Full" : redis.reachable ? "Answering" : "Not answering";
  return card(
    "Service",
    healthy ? badge("Healthy", "good") : badge("Needs attention", "bad"),
    h(
      "ul.problems",
      problems.map((problem) => h("li.problem", problem)),
    ),
    facts({ Version: version, Redis: state, ...memory }),
  );
}

function queueCard(queues) {
  const columns = {
    Queue: ({ queue }) => h("strong", queue),
    "Waiting#": ({ waiting }) => number(waiting),
    "In flight#": ({ inFlight }) => number(inFlight),
    "Delayed#": ({ delayed }) => number(delayed),
    "Dead letters#": ({ deadLetters }) => (deadLetters ? badge(number(deadLetters), "bad") : "0"),
    "": ({ queue, deadLetters }) =>
      deadLetters > 0 &&
      h(
        "div.actions",
        actionButton("Inspect", () => inspect(queue)),
        actionButton("Redrive", () => redrive(queue)),
      ),
  };
  return card("Queues", h("small", "Estimates, read every 5 s"), table(columns, queues));
}

async function inspect(queue) {
  const { deadLetters } = await api.get(path`api/v1/operations/queues/${queue}/dead-letters`);
  const letter = ({ sentAt, body, truncated }) =>
    h("div", h("small", moment(sentAt)), h("pre", body, truncated && "…"));
  dialog(
    `Dead letters of ${queue}`,
    deadLetters.length ? h("div.stack", deadLetters.map(letter)) : empty("None found"),
  );
}

async function redrive(queue) {
  const { moved } = await api.post(path`api/v1/operations/queues/${queue}/redrive`);
  toast(`${plural(moved, "message")} returned to ${queue}`);
}
