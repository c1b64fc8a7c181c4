// What every page says of the cluster's health, and of the node that serves the console.

import { get } from "./lib/api.js";
import { h, update } from "./lib/dom.js";
import { clock } from "./lib/format.js";
import { poll } from "./lib/poll.js";

let last = null;

function showPulse(tone, words) {
  update(document.getElementById("pulse"), h("a", { class: `pill ${tone}`, href: "#/" }, words));
}

function showOutage(...children) {
  document.body.classList.toggle("stale", children.length > 0);
  update(document.getElementById("outage"), children);
}

function answered(cluster) {
  last = { node: cluster.servedBy, time: Date.now() };
  showPulse(cluster.healthy ? "good" : "bad", cluster.healthy ? "Healthy" : "Unhealthy");
  showOutage();
  update(
    document.getElementById("origin"),
    `Cluster ${cluster.id}, as node ${cluster.servedBy} sees it`,
  );
}

function failed(error) {
  showPulse("idle", "No answer");
  showOutage(
    h("strong", {}, error.message),
    last && ` This is what node ${last.node} showed at ${clock(last.time)}.`,
    " The console keeps trying. Every other node serves it too, on its own HTTP port.",
  );
}

export function startStatus() {
  poll({ everyMillis: 1000, step: () => get("cluster").then(answered, failed) });
}
