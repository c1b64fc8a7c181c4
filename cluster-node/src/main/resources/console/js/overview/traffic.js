// The charts of throughput and latency.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, compact, millis } from "../lib/format.js";
import { timeChart } from "../ui/chart.js";
import { live } from "../ui/live.js";

const SAMPLES_KEPT = 300;

const CHARTS = [
  {
    title: "Records per second",
    format: compact,
    lines: [
      { label: "in", field: "recordsIn" },
      { label: "out", field: "recordsOut" },
    ],
  },
  {
    title: "Bytes per second",
    format: bytes,
    lines: [
      { label: "in", field: "bytesIn" },
      { label: "out", field: "bytesOut" },
    ],
  },
  {
    title: "Produce latency",
    format: millis,
    lines: [
      { label: "p50", field: "medianMillis" },
      { label: "p99", field: "p99Millis" },
    ],
  },
];

/** `onSample` gets the latest rates of each node. */
export function trafficCharts(signal, onSample) {
  const charts = CHARTS.map((chart) => timeChart({ ...chart, signal }));
  let samples = [];

  function show(answer) {
    samples = [...samples, ...answer.samples].slice(-SAMPLES_KEPT);
    const points = samples.map((sample) => ({ time: sample.time, ...sample.total }));
    for (const chart of charts) {
      chart.show(points);
    }
    onSample(samples.at(-1)?.nodes ?? []);
  }

  // It goes on behind other windows, where the reader may be killing a node.
  const load = () => get("traffic", { after: samples.at(-1)?.time ?? 0 });
  const elements = charts.map((chart) => chart.element);
  return live({ signal, load, show, whileHidden: true }, h("div", { class: "charts" }, elements));
}
