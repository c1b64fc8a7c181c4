// All topics.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, number } from "../lib/format.js";
import { topicLink } from "../lib/links.js";
import { live } from "../ui/live.js";
import { dataTable, figure } from "../ui/table.js";
import { badge, emptyState, heading } from "../ui/widgets.js";
import { recordsOf } from "./frame.js";
import { troubleBadge } from "./trouble.js";

const COLUMNS = [
  {
    title: "Topic",
    cell: (topic) => [topicLink(topic.name), topic.internal && badge("idle", "internal")],
    sortBy: (topic) => topic.name,
  },
  {
    title: "State",
    cell: (topic) => troubleBadge(topic.trouble),
    sortBy: (topic) => topic.trouble ?? "~",
  },
  figure("Partitions", (topic) => topic.partitions, number),
  figure("Replicas", (topic) => topic.replicas, number),
  { title: "Records", numeric: true, cell: recordsOf, sortBy: (topic) => topic.records },
  figure("Size", (topic) => topic.bytes, bytes, "Of one replica of each partition"),
];

export function topicsPage(_parameters, signal) {
  const table = dataTable({
    noun: "topic",
    columns: COLUMNS,
    key: (topic) => topic.name,
    searchIn: (topic) => topic.name,
    empty: () =>
      emptyState(
        "There are no topics yet.",
        h("code", {}, "echo hello | flotilla produce greetings"),
        " makes one.",
      ),
  });
  const show = ({ topics }) => table.show(topics.toSorted((a, b) => a.internal - b.internal));
  return [
    heading("Topics"),
    live({ signal, load: () => get("topics"), show }, h("div", { class: "card" }, table.element)),
  ];
}
