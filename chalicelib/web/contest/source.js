// Where a contest's standings come from. A poll gives the same shape as the socket does.

import { api, path } from "../core/api.js";
import { Feed } from "../core/feed.js";

const RECENT_EVENTS = 10;

/** The socket carries the top of the standings. Deeper pages are polled. */
export function followContest({ contestId, matchIds }, { limit, offset }, signal, listeners) {
  async function poll() {
    const [standings, ...tickers] = await Promise.all([
      api.get(path`api/v3/leaderboard/${contestId}`, { limit, offset }),
      ...matchIds.map(recentEvents),
    ]);
    const events = tickers.flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
    return { ...standings, standingsVersion: standings.version, recentEvents: events.slice(0, RECENT_EVENTS) };
  }
  return new Feed({ subscription: offset ? null : { contestId, limit }, poll, signal, ...listeners });
}

async function recentEvents(matchId) {
  const { events } = await api.get(path`api/v3/matches/${matchId}/events`, { limit: RECENT_EVENTS });
  const credits = ([playerId, line]) => Object.entries(line).map(([stat, amount]) => ({ playerId, stat, amount }));
  return events.map((event) => ({ ...event, matchId, stats: Object.entries(event.stats).flatMap(credits) }));
}
