// Light or dark: follows the system until the viewer chooses.

import { fill } from "./dom.js";
import { icon } from "./icons.js";

const SLOT = "rankline.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export function mountThemeSwitch(button) {
  const { dataset } = document.documentElement;
  const other = () => ((dataset.theme ? dataset.theme === "dark" : system.matches) ? "light" : "dark");
  const draw = () => {
    button.ariaLabel = button.title = `Switch to the ${other()} theme`;
    fill(button, icon(other() === "dark" ? "moon" : "sun"));
  };
  button.addEventListener("click", () => {
    dataset.theme = other();
    draw();
  });
  try {
    dataset.theme = localStorage.getItem(SLOT) ?? "";
    button.addEventListener("click", () => localStorage.setItem(SLOT, dataset.theme));
  } catch {
    // Storage is switched off, so the choice lasts until a reload.
  }
  system.addEventListener("change", draw);
  draw();
}
