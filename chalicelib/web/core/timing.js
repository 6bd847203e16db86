// Repeated work that ends with its page.

/** Runs `work` now, and `ms` after each run has ended. Pauses while the tab is hidden. */
export async function repeat(ms, signal, work) {
  while (!signal.aborted) {
    await work();
    await pause(ms);
    while (document.hidden && !signal.aborted) await pause(500);
  }
}

/** Returns a function that runs `work` at most once in `ms`, one run at a time. The last call is never dropped. */
export function throttled(ms, signal, work) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      try {
        await work();
      } catch (error) {
        if (error.status === undefined) reportError(error); // A refusal is shown by the page's own feed.
        wanted ||= error.passing;
      }
      await pause(ms);
      while (document.hidden && !signal.aborted) await pause(500);
    }
    running = false;
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
