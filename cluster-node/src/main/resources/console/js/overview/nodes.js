// A card for each node.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { bytes, compact, millis, number } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { badge, facts, gauge, notice } from "../ui/widgets.js";

function diskOf(directory) {
  if (directory.failure !== null) {
    return notice("bad", `${directory.path} is offline: ${directory.failure}`);
  }
  return h(
    "div",
    { class: "disk", title: directory.path },
    gauge(
      1 - Number(directory.usableBytes) / Number(directory.totalBytes || 1),
      `Used share of the disk of ${directory.path}`,
    ),
    `${bytes(directory.logBytes)} of logs, ${bytes(directory.usableBytes)} free`,
  );
}

function cardOf(node, rates, directories) {
  return h(
    "section",
    { class: `card node ${node.live ? "up" : "down"}`, "data-key": node.id },
    h(
      "header",
      {},
      h("h2", {}, `Node ${node.id}`),
      h("span", { class: "muted name" }, node.address),
      node.live ? badge("good", "up") : badge("bad", "down"),
    ),
    facts("figures", [
      ["Leads", number(node.leaders)],
      ["In sync", [number(node.inSync), h("small", {}, `/${number(node.replicas)}`)]],
      ["Records/s in", compact(rates?.recordsIn)],
      ["p99", millis(rates?.p99Millis)],
    ]),
    node.live
      ? directories.map(diskOf)
      : h("div", { class: "disk" }, "It does not answer the other nodes."),
  );
}

export function nodeCards(signal) {
  const element = h("div", { class: "nodes" });
  const latest = { nodes: [], traffic: [], directories: [] };

  function draw(change) {
    const { nodes, traffic, directories } = Object.assign(latest, change);
    const cards = nodes.map((node) => {
      const isOfNode = (it) => it.node === node.id;
      return cardOf(
        node,
        node.live ? traffic.find(isOfNode)?.rates : null,
        directories.filter(isOfNode),
      );
    });
    update(element, cards);
  }

  // The page around the cards tells of a request that fails.
  poll({ signal, everyMillis: 5000, step: () => get("disks").then(draw, () => draw({})) });
  return { element, show: (nodes) => draw({ nodes }), showTraffic: (traffic) => draw({ traffic }) };
}
