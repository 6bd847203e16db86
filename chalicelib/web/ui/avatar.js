import { h } from "./dom.js";

/** Initials in a colour derived from the id, covered by the picture once it has loaded. */
export function avatar(id, name, url) {
  const hue = [...id].reduce((sum, letter) => (sum * 131 + letter.codePointAt(0) * 47) % 360, 7);
  const initials = (name.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu) ?? ["#"]).slice(0, 2).join("");
  const element = h("span.avatar", { "--hue": hue, ariaHidden: "true" }, initials);
  // Players choose this URL, so it must be HTTPS and is sent no referrer.
  if (/^https:\/\//i.test(url ?? "")) {
    const picture = h("img", { alt: "", loading: "lazy", referrerPolicy: "no-referrer", src: url });
    picture.addEventListener("error", () => picture.remove());
    element.append(picture);
  }
  return element;
}
