// Which way each group's lag is going, from what this tab has seen in the last few minutes.

import { h } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { doubtsOf } from "./lag.js";

const KEPT_MILLIS = 5 * 60 * 1000;
const JUDGED_MILLIS = 30 * 1000;
const FEWEST_POINTS = 3;
const WIDTH = 80;
const HEIGHT = 22;

const histories = new Map();

/**
 * Notes the groups' lag. One that is only partly known leaves a gap.
 * Deleted records count as missed, or a dead group would seem to catch up.
 */
export function remember(groups) {
  const time = Date.now();
  for (const { id, lag } of groups) {
    const point =
      lag === null || lag.unknownPartitions > 0
        ? { time }
        : {
            time,
            records: lag.records,
            missed: lag.records + lag.deletedUnread,
            ageMillis: lag.ageMillis,
            isInDoubt: doubtsOf(lag).length > 0,
          };
    histories.set(id, [...historyOf(id), point]);
  }
  for (const [id, points] of histories) {
    const recent = points.filter((point) => time - point.time < KEPT_MILLIS);
    if (recent.length > 0) {
      histories.set(id, recent);
    } else {
      histories.delete(id);
    }
  }
}

export function historyOf(id) {
  return histories.get(id) ?? [];
}

function mean(points, field) {
  return points.reduce((sum, point) => sum + Number(point[field]), 0) / points.length;
}

/**
 * Lag is a sawtooth, which falls at each commit. So the two halves of the points are compared, and
 * a difference that is small beside the teeth counts as none.
 */
function directionOf(points) {
  const middle = Math.floor(points.length / 2);
  const [early, late] = [points.slice(0, middle), points.slice(middle)];
  const amounts = points.map((point) => Number(point.missed));
  const change = mean(late, "missed") - mean(early, "missed");
  if (Math.abs(change) <= (Math.max(...amounts) - Math.min(...amounts)) / 3) {
    const isCaughtUp = amounts.at(-1) === 0 && !points.at(-1).isInDoubt;
    return { tone: "idle", words: isCaughtUp ? "caught up" : "steady" };
  }
  const rate = `${compact(Math.abs(change) / ((mean(late, "time") - mean(early, "time")) / 1000))}/s`;
  return change > 0
    ? { tone: "warn", words: `growing ${rate}` }
    : { tone: "good", words: `shrinking ${rate}` };
}

/** Its scale starts at zero, so that a small change looks small. */
function sparkline(points) {
  const amounts = points.map((point) => Number(point.missed));
  const most = Math.max(1, ...amounts);
  const corners = amounts.map((amount, index) => {
    const height = amount / most;
    return `${((index * WIDTH) / (amounts.length - 1)).toFixed(1)},${(HEIGHT - 2 - height * (HEIGHT - 4)).toFixed(1)}`;
  });
  return h(
    "svg",
    { width: WIDTH, height: HEIGHT, "aria-hidden": "true" },
    h("polyline", { points: corners.join(" ") }),
  );
}

export function trendOf(id) {
  const points = historyOf(id).filter(
    (point) => "records" in point && Date.now() - point.time < JUDGED_MILLIS,
  );
  if (points.length < FEWEST_POINTS) {
    return h("span", { class: "trend idle" }, "watching…");
  }
  const { tone, words } = directionOf(points);
  return h("span", { class: `trend ${tone}` }, sparkline(points), words);
}
