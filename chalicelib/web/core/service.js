// What the service says of itself: its socket's address, and its time.

import { api } from "./api.js";

let asked = null;
let clockOffset = 0;

export function serviceInfo() {
  asked ??= api.get("api/v1/info").then(
    (info) => {
      if (info.now) clockOffset = Date.parse(info.now) - Date.now();
      return info;
    },
    (error) => {
      asked = null;
      throw error;
    },
  );
  return asked;
}

/** Periods end by the service's clock, which a viewer's may be far from. */
export const serviceNow = () => Date.now() + clockOffset;
