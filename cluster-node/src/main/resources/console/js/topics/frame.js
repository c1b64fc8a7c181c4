// What the pages of one topic share: its name, its figures and the tabs.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { bytes, number } from "../lib/format.js";
import { addressOf } from "../lib/links.js";
import { live } from "../ui/live.js";
import { facts, heading } from "../ui/widgets.js";
import { troubleBadge } from "./trouble.js";

const TABS = [
  ["Partitions", "/topic"],
  ["Records", "/topic/records"],
  ["Settings", "/topic/settings"],
];

/** Records are counted by their offsets, and compaction leaves gaps in those. */
export function recordsOf({ records, compacted }) {
  return `${compacted && records > 0 ? "at most " : ""}${number(records)}`;
}

function figuresOf({ summary, minInSync }) {
  return facts("tiles", [
    ["State", troubleBadge(summary.trouble)],
    ["Partitions", number(summary.partitions)],
    ["Replicas", [number(summary.replicas), h("small", {}, ` acks=all needs ${minInSync}`)]],
    ["Records", recordsOf(summary)],
    ["Size", bytes(summary.bytes)],
  ]);
}

/** `show` gets each new description of the topic. */
export function topicFrame({ name = "", tab, signal, show }, content) {
  const figures = h("div", {});
  const tabs = TABS.map(([title, path]) =>
    h("a", { href: addressOf(path, { name }), "aria-current": title === tab && "page" }, title),
  );

  function showAll(topic) {
    update(figures, figuresOf(topic));
    show(topic);
  }

  return [
    heading(name, { title: "Topics", href: "#/topics" }),
    live(
      { signal, load: () => get("topic", { name }), show: showAll },
      figures,
      h(
        "div",
        { class: "card" },
        h("nav", { class: "tabs", "aria-label": "Topic" }, tabs),
        content,
      ),
    ),
  ];
}
