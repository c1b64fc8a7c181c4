// How a replica is drawn, on the map and in the tables.

import { h } from "../lib/dom.js";

export const ROLES = {
  leader: "leader",
  synced: "in sync",
  lagging: "lagging",
  leaderless: "no leader",
  down: "node down",
};

/** The key in ROLES of a node's replica of a partition. */
export function roleOf(partition, nodeId, downNodes) {
  if (downNodes.includes(nodeId)) {
    return "down";
  }
  if (partition.leader === null) {
    return "leaderless";
  }
  if (partition.leader === nodeId) {
    return "leader";
  }
  return partition.inSync.includes(nodeId) ? "synced" : "lagging";
}

export function replicaLegend() {
  return h(
    "ul",
    { class: "legend" },
    Object.entries(ROLES).map(([role, words]) =>
      h("li", {}, h("i", { class: `replica ${role}` }), words),
    ),
  );
}
