// The service's WebSocket URL and its current time.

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

/** Periods end by the service's clock, and the viewer's clock may be wrong. */
export const serviceNow = () => Date.now() + clockOffset;
