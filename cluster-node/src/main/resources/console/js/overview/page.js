// The whole cluster at a glance: health, traffic, nodes, and who leads what.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { live } from "../ui/live.js";
import { nodeCards } from "./nodes.js";
import { partitionMap } from "./partition-map.js";
import { trafficCharts } from "./traffic.js";

function healthBanner(cluster) {
  const consequences = cluster.problems.slice(1).map((problem) => h("li", {}, problem));
  return h(
    "div",
    { class: `health ${cluster.healthy ? "good" : "bad"}` },
    h("strong", {}, cluster.summary),
    consequences.length > 0 && h("ul", {}, consequences),
  );
}

export function overviewPage(_parameters, signal) {
  const health = h("div", { role: "status" });
  const nodes = nodeCards(signal);
  const map = partitionMap();
  const charts = trafficCharts(signal, nodes.showTraffic);

  function show([cluster, placement]) {
    update(health, healthBanner(cluster));
    nodes.show(placement.nodes);
    map.show(placement);
  }

  const load = () => Promise.all([get("cluster"), get("placement")]);
  return [
    h("h1", { class: "unseen", tabindex: -1 }, "Overview"),
    live({ signal, load, show }, health, charts, nodes.element, map.element),
  ];
}
