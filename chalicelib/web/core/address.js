// The console's addresses: #/section/name?query. They live in the fragment, so one route serves them all.

import { given } from "./api.js";

export function currentAddress() {
  const [, section, name, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash);
  return { section, name: decoded(name), query: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(section, name = "", query = {}) {
  const search = String(new URLSearchParams(given(query)));
  return `#/${section}${name && `/${encodeURIComponent(name)}`}${search && `?${search}`}`;
}

/** Shows a page, also if it is the one that is open. */
export function go(...parts) {
  const target = link(...parts);
  if (target === location.hash) revisit();
  else location.hash = target;
}

/** Keeps the address in step with a page that has changed itself. */
export function record(...parts) {
  history.replaceState(null, "", link(...parts));
}

export function revisit() {
  dispatchEvent(new Event("hashchange"));
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
