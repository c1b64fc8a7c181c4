// How lag and a group's state are shown, for a whole group and for one partition.

import { h } from "../lib/dom.js";
import { count, duration, number, percent, UNKNOWN } from "../lib/format.js";
import { badge, gauge } from "../ui/widgets.js";

export const LAG_EVERY_MILLIS = 2000;

const STATE_TONES = { STABLE: "good", EMPTY: "idle" };

export function stateBadge(state) {
  return badge(STATE_TONES[state] ?? "warn", state.toLowerCase().replace("_", " "));
}

export function warningTone(lag) {
  return lag.deletedUnread > 0 ? "bad" : "warn";
}

/** A partition that cannot be asked must not read as no lag. */
export function lagRecords(lag) {
  if (lag?.unknownPartitions > 0) {
    return lag.records > 0 ? `at least ${number(lag.records)}` : "unknown";
  }
  return number(lag?.records);
}

export function retentionShare(lag) {
  if (lag === null || (lag.unknownPartitions > 0 && !lag.share)) {
    return UNKNOWN;
  }
  const bar = gauge(lag.share, "Share of retention used up", lag.warning ? warningTone(lag) : "");
  return h("span", { class: "share" }, bar, h("span", {}, percent(lag.share)));
}

/** For rows that have a `lag`, which may be null. */
export const LAG_COLUMNS = [
  {
    title: "Lag",
    hint: "Unread records",
    numeric: true,
    cell: ({ lag }) => lagRecords(lag),
    sortBy: ({ lag }) => lag?.records,
  },
  {
    title: "Behind by",
    hint: "The age of the oldest unread record",
    numeric: true,
    cell: ({ lag }) => duration(lag?.ageMillis),
    sortBy: ({ lag }) => lag?.ageMillis,
  },
  {
    title: "Retention",
    hint: "How much of the topic's retention the unread records have used up, by age or by size. At 100% they may be deleted.",
    numeric: true,
    cell: ({ lag }) => retentionShare(lag),
    sortBy: ({ lag }) => lag?.share,
  },
];

/** Why a group may be further behind than its figures say. */
export function doubtsOf(lag) {
  const partitions = (amount) => count(amount, "partition");
  return [
    lag?.uncommittedPartitions > 0 &&
      `The lag leaves out ${partitions(lag.uncommittedPartitions)} with records but no commit.`,
    lag?.overshotPartitions > 0 &&
      `The committed offset is beyond the end in ${partitions(lag.overshotPartitions)}.`,
  ].filter(Boolean);
}

export function warningLine(lag) {
  const sentence = lag?.warning ?? doubtsOf(lag)[0];
  return sentence && h("small", { class: `warning ${warningTone(lag)}` }, sentence);
}
