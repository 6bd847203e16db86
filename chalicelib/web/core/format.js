// Numbers and times as the viewer's locale writes them.

const numberFormats = new Map();
const compactFormat = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 4 });
const momentFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

/** Takes a number or its digits: Intl formats a string exactly. */
export function number(value, decimals = 0) {
  if (!numberFormats.has(decimals)) {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: 20 };
    numberFormats.set(decimals, new Intl.NumberFormat(undefined, digits));
  }
  return numberFormats.get(decimals).format(value);
}

export const score = (entry, decimals) => number(entry.scoreText ?? entry.score, decimals);
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
export const compact = (value) => compactFormat.format(value);
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const moment = (text) => momentFormat.format(new Date(text));
export const time = (text) => timeFormat.format(new Date(text));
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "banPlayer" and "ban_player" become "ban player". */
export const words = (name) => name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();

export function duration(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days ? `${days}d ${clock}` : clock;
}

export function bytes(count) {
  const power = Math.min(3, Math.floor(Math.log2(count || 1) / 10));
  return `${number((count / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
