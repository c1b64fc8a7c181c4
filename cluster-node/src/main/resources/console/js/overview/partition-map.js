// Every replica, by topic and node. A partition has the same place in each node's column.

import { h, update } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { topicLink } from "../lib/links.js";
import { ROLES, replicaLegend, roleOf } from "../ui/replicas.js";
import { emptyState } from "../ui/widgets.js";

const MOST_NUMBERED = 32;
const HIGHLIGHT_MILLIS = 6000;

/** Remembers each partition's leader, to point out those that have just changed. */
function leaderChanges() {
  let known = new Map();
  return (topics) => {
    const earlier = known;
    known = new Map();
    for (const topic of topics) {
      for (const { index, leader } of topic.partitions) {
        const name = `${topic.name}-${index}`;
        const before = earlier.get(name) ?? { leader, since: 0 };
        known.set(name, before.leader === leader ? before : { leader, since: Date.now() });
      }
    }
    return (name) => Date.now() - known.get(name).since < HIGHLIGHT_MILLIS;
  };
}

function cellOf(topic, node, downNodes, hasMoved) {
  const isNumbered = topic.partitions.length <= MOST_NUMBERED;
  const tally = new Map();
  const squares = topic.partitions.map((partition) => {
    if (!partition.replicas.includes(node.id)) {
      return h("i", { class: "replica absent" });
    }
    const name = `${topic.name}-${partition.index}`;
    const role = roleOf(partition, node.id, downNodes);
    const moved = role === "leader" && hasMoved(name) ? " moved" : "";
    tally.set(role, (tally.get(role) ?? 0) + 1);
    return h(
      "i",
      { class: `replica ${role}${moved}`, title: `${name}: ${ROLES[role]}` },
      isNumbered && partition.index,
    );
  });
  const label =
    [...tally].map(([role, amount]) => `${ROLES[role]}: ${amount}`).join(", ") || "no replica";
  return h(
    "td",
    {},
    h(
      "div",
      { class: isNumbered ? "squares" : "squares dense", role: "img", "aria-label": label },
      squares,
    ),
  );
}

function tableOf({ nodes, topics }, hasMoved) {
  const downNodes = nodes.filter((node) => !node.live).map((node) => node.id);
  const heads = nodes.map((node) =>
    h(
      "th",
      { scope: "col", class: !node.live && "down" },
      `Node ${node.id}`,
      !node.live && " (down)",
    ),
  );
  const rows = topics
    .toSorted((a, b) => a.internal - b.internal)
    .map((topic) =>
      h(
        "tr",
        { "data-key": topic.name },
        h(
          "th",
          { scope: "row" },
          topicLink(topic.name),
          h("small", {}, count(topic.partitions.length, "partition")),
        ),
        nodes.map((node) => cellOf(topic, node, downNodes, hasMoved)),
      ),
    );
  return h(
    "table",
    { class: "map" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Topic"), heads)),
    h("tbody", {}, rows),
  );
}

export function partitionMap() {
  const body = h("div", {});
  const noteLeaders = leaderChanges();
  return {
    element: h(
      "section",
      { class: "card" },
      h("header", {}, h("h2", {}, "Partitions by node"), replicaLegend()),
      body,
    ),
    show(placement) {
      const hasMoved = noteLeaders(placement.topics);
      update(
        body,
        placement.topics.length > 0
          ? tableOf(placement, hasMoved)
          : emptyState(
              "There are no partitions yet.",
              h("code", {}, "flotilla topic create orders --partitions 6"),
              " makes some.",
            ),
      );
    },
  };
}
