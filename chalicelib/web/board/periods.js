// Period keys (2026-03-20, 2026-W12, 2026-03, a season's number): their names, and the keys before and after.

const DAY = 86_400_000;
const NAMES = { alltime: "All time", daily: "Daily", weekly: "Weekly", monthly: "Monthly", season: "Season" };

export const periodName = (period) => NAMES[period] ?? period;

const utcDate = (time) => new Date(time).toISOString().slice(0, 10);

// An ISO week belongs to the year of its Thursday, and week 1 holds 4 January.
function thursdayOf(weekKey) {
  const [year, week] = weekKey.split("-W").map(Number);
  const fourth = new Date(Date.UTC(year, 0, 4));
  return Number(fourth) + (4 - (fourth.getUTCDay() || 7) + 7 * (week - 1)) * DAY;
}

/** The key `steps` periods later, or null before the first season. */
export function shiftedKey(period, key, steps) {
  if (period === "daily") return utcDate(Date.parse(key) + steps * DAY);
  if (period === "monthly") {
    const [year, month] = key.split("-").map(Number);
    return utcDate(Date.UTC(year, month - 1 + steps)).slice(0, 7);
  }
  if (period === "season") return Number(key) + steps >= 1 ? String(Number(key) + steps) : null;
  const thursday = thursdayOf(key) + steps * 7 * DAY;
  const year = new Date(thursday).getUTCFullYear();
  const week = 1 + Math.floor((thursday - Date.UTC(year, 0, 1)) / (7 * DAY));
  return `${year}-W${String(week).padStart(2, "0")}`;
}

export function keyName(period, key) {
  const written = (style) => new Date(key).toLocaleDateString(undefined, { timeZone: "UTC", ...style });
  if (period === "daily") return written({ weekday: "short", day: "numeric", month: "short" });
  if (period === "monthly") return written({ month: "long", year: "numeric" });
  return period === "weekly" ? key.replace(/(\d+)-W0?(\d+)/, "Week $2, $1") : `Season ${key}`;
}
