import { duration } from "../core/format.js";
import { serviceNow } from "../core/service.js";
import { repeat } from "../core/timing.js";
import { h } from "../ui/dom.js";

const localTime = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

/** Shows the time `left` until a reset, and `when` it is in the viewer's time zone. Calls `onEnd` at the reset. */
export function countdown(signal, onEnd) {
  const [left, when] = [h("span", { role: "timer" }, "–"), h("span")];
  let end = null;
  let running = false;

  function draw() {
    if (end === null) return;
    const remaining = end - serviceNow();
    left.textContent = remaining > 0 ? duration(remaining) : "Ended";
    const ended = running && remaining <= 0;
    running = remaining > 0;
    if (ended) setTimeout(() => signal.aborted || onEnd(), 1000);
  }

  /** `otherwise` is shown where there is no reset to count down to. */
  function setDeadline(resetsAt, otherwise = "Never") {
    const next = resetsAt ? Date.parse(resetsAt) : null;
    if (next !== end) running = false;
    end = next;
    left.textContent = otherwise;
    when.textContent = resetsAt ? localTime.format(end) : "";
    draw();
  }

  repeat(500, signal, draw);
  return { left, when, setDeadline };
}
