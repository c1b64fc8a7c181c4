// The partitions of one topic.

import { h } from "../lib/dom.js";
import { bytes, number, UNKNOWN } from "../lib/format.js";
import { recordsLink } from "../lib/links.js";
import { ROLES, replicaLegend, roleOf } from "../ui/replicas.js";
import { dataTable, figure } from "../ui/table.js";
import { topicFrame } from "./frame.js";
import { troubleBadge } from "./trouble.js";

function replicasOf({ place, downNodes }) {
  const squares = place.replicas.map((node) => {
    const role = roleOf(place, node, downNodes);
    const label = `Node ${node}: ${ROLES[role]}`;
    return h(
      "i",
      { class: `replica ${role}`, role: "img", title: label, "aria-label": label },
      node,
    );
  });
  return h("div", { class: "squares row" }, squares);
}

function columnsOf(name) {
  return [
    { title: "Partition", cell: ({ place }) => place.index, sortBy: ({ place }) => place.index },
    {
      title: "State",
      cell: ({ trouble }) => troubleBadge(trouble),
      sortBy: ({ trouble }) => trouble ?? "~",
    },
    {
      title: "Leader",
      cell: ({ place }) => (place.leader === null ? UNKNOWN : `Node ${place.leader}`),
      sortBy: ({ place }) => place.leader,
    },
    { title: "Replicas", hint: "Their nodes, with the preferred leader first", cell: replicasOf },
    { title: "In sync", cell: ({ place }) => place.inSync.join(", ") || UNKNOWN },
    figure("Start offset", (row) => row.contents?.startOffset, number, "That of the oldest record"),
    figure("End offset", (row) => row.contents?.endOffset, number, "That of the next record"),
    figure("Size", (row) => row.contents?.bytes, bytes),
    {
      title: "Records",
      numeric: true,
      cell: ({ place }) => recordsLink("Browse", name, place.index),
    },
  ];
}

export function partitionsPage({ name }, signal) {
  const table = dataTable({
    noun: "partition",
    columns: columnsOf(name),
    key: ({ place }) => place.index,
  });
  const show = ({ partitions, downNodes }) =>
    table.show(partitions.map((it) => ({ ...it, downNodes })));
  return topicFrame({ name, tab: "Partitions", signal, show }, [table.element, replicaLegend()]);
}
