// The settings of one topic, with its own first.

import { h } from "../lib/dom.js";
import { bytes, duration } from "../lib/format.js";
import { dataTable } from "../ui/table.js";
import { badge } from "../ui/widgets.js";
import { topicFrame } from "./frame.js";

const SOURCES = { TOPIC: "this topic", NODE: "the node", DEFAULT: "default" };

/** Such as "7 d" for 604800000. The largest values only stand for "no limit". */
function inWords({ name, value }) {
  const amount = Number(value);
  if (amount < 1000 || !Number.isSafeInteger(amount)) {
    return null;
  }
  return (name.endsWith(".ms") && duration(amount)) || (name.endsWith(".bytes") && bytes(amount));
}

const COLUMNS = [
  { title: "Setting", cell: ({ name }) => h("code", {}, name), sortBy: ({ name }) => name },
  {
    title: "Value",
    cell: (setting) => [
      h("code", {}, setting.value ?? "not set"),
      h("small", {}, inWords(setting)),
    ],
  },
  {
    title: "Set by",
    cell: ({ source }) => badge(source === "DEFAULT" ? "idle" : "accent", SOURCES[source]),
  },
  {
    title: "Meaning",
    cell: ({ documentation }) => h("span", { class: "prose" }, documentation.replaceAll("`", "")),
  },
];

export function settingsPage({ name }, signal) {
  const table = dataTable({
    noun: "setting",
    columns: COLUMNS,
    key: (it) => it.name,
    searchIn: (it) => it.name,
  });
  const rank = (setting) => Object.keys(SOURCES).indexOf(setting.source);
  const show = ({ settings }) => table.show(settings.toSorted((a, b) => rank(a) - rank(b)));
  return topicFrame({ name, tab: "Settings", signal, show }, table.element);
}
