// The notice that a ranking may lack writes, while they are replayed.

import { h } from "../ui/dom.js";

export function catchingUpNotice() {
  const element = h("p.catching-up", { role: "status" });
  function show(shown) {
    const text = shown ? "Catching up. Some recent changes may be missing for a moment." : "";
    // Set only when it changes, so that a screen reader says it once.
    if (element.textContent !== text) element.textContent = text;
  }
  return { element, show };
}
