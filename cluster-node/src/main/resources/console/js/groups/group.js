// One consumer group: its lag over time, its partitions and its members.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { compact, count, duration, number, UNKNOWN } from "../lib/format.js";
import { recordsLink, topicLink } from "../lib/links.js";
import { timeChart } from "../ui/chart.js";
import { live } from "../ui/live.js";
import { dataTable } from "../ui/table.js";
import { card, emptyState, facts, heading, notice } from "../ui/widgets.js";
import {
  doubtsOf,
  LAG_COLUMNS,
  LAG_EVERY_MILLIS,
  lagRecords,
  stateBadge,
  warningLine,
  warningTone,
} from "./lag.js";
import { historyOf, remember, trendOf } from "./trend.js";

function name(text) {
  return h("span", { class: "name" }, text || UNKNOWN);
}

/** Kafka writes an address with a slash before it. */
function hostOf(member) {
  return member.host.replace(/^\//, "");
}

function committedOf({ topic, partition, committedOffset }) {
  return committedOffset === null
    ? UNKNOWN
    : recordsLink(number(committedOffset), topic, partition, committedOffset);
}

const PARTITION_COLUMNS = [
  {
    title: "Topic",
    cell: (row) => [topicLink(row.topic), warningLine(row.lag)],
    sortBy: (row) => row.topic,
  },
  { title: "Partition", cell: (row) => row.partition, sortBy: (row) => row.partition },
  {
    title: "Owner",
    cell: ({ member }) => name(member && `${member.clientId} on ${hostOf(member)}`),
    sortBy: ({ member }) => member?.clientId ?? "",
  },
  {
    title: "Committed",
    hint: "The offset of the next record to read",
    numeric: true,
    cell: committedOf,
  },
  { title: "End", numeric: true, cell: (row) => number(row.endOffset) },
  ...LAG_COLUMNS,
];

const MEMBER_COLUMNS = [
  { title: "Client", cell: (member) => name(member.clientId), sortBy: (member) => member.clientId },
  { title: "Host", cell: (member) => name(hostOf(member)), sortBy: (member) => member.host },
  {
    title: "Member",
    cell: (member) => [
      h("code", { class: "name" }, member.id),
      h("small", { class: "name" }, member.instanceId),
    ],
  },
  {
    title: "Partitions",
    numeric: true,
    cell: (member) => number(member.owned),
    sortBy: (member) => member.owned,
  },
];

function summaryOf({ id, state, protocol, coordinator, lag }) {
  return [
    lag?.warning && notice(warningTone(lag), lag.warning),
    lag?.unknownPartitions > 0 &&
      notice(
        "warn",
        `The lag in ${count(lag.unknownPartitions, "partition")} is unknown: no leader has answered.`,
      ),
    doubtsOf(lag).map((sentence) => notice("warn", sentence)),
    facts("tiles", [
      ["State", stateBadge(state)],
      ["Lag", lagRecords(lag)],
      ["Behind by", duration(lag?.ageMillis)],
      ["Trend", lag ? trendOf(id) : UNKNOWN],
      [
        "Coordinator",
        [`Node ${coordinator}`, h("small", {}, ` ${protocol.toLowerCase()} protocol`)],
      ],
    ]),
  ];
}

export function groupPage({ id = "" }, signal) {
  const summary = h("div", { class: "stack" });
  const charts = [
    timeChart({
      title: "Lag in records",
      lines: [{ label: "unread", field: "records" }],
      format: compact,
      signal,
    }),
    timeChart({
      title: "Lag in time",
      lines: [{ label: "oldest unread", field: "ageMillis" }],
      format: duration,
      signal,
    }),
  ];
  const partitions = dataTable({
    noun: "partition",
    columns: PARTITION_COLUMNS,
    key: (row) => `${row.topic}-${row.partition}`,
    empty: () => emptyState("The group owns no partition, and has committed no offset."),
  });
  const members = dataTable({
    noun: "member",
    columns: MEMBER_COLUMNS,
    key: (member) => member.id,
    empty: () =>
      emptyState("No consumer is in the group now.", "It keeps its offsets for the next one."),
  });

  function show(group) {
    remember([group.summary]);
    update(summary, summaryOf(group.summary));
    for (const chart of charts) {
      chart.show(historyOf(id));
    }
    const byId = new Map(group.members.map((member) => [member.id, member]));
    const byOwner = Map.groupBy(group.partitions, (row) => row.owner);
    partitions.show(group.partitions.map((row) => ({ ...row, member: byId.get(row.owner) })));
    members.show(
      group.members.map((member) => ({ ...member, owned: byOwner.get(member.id)?.length ?? 0 })),
    );
  }

  return [
    heading(id || "(no name)", { title: "Consumer groups", href: "#/groups" }),
    live(
      {
        signal,
        everyMillis: LAG_EVERY_MILLIS,
        glance: () => get("group", { id, hurry: 1 }),
        load: () => get("group", { id }),
        show,
      },
      summary,
      h(
        "div",
        { class: "charts" },
        charts.map((chart) => chart.element),
      ),
      card("Partitions", partitions.element),
      card("Members", members.element),
    ),
  ];
}
