// One record: a line that opens to show all of it.

import { h } from "../lib/dom.js";
import { bytes, count, number, timestamp } from "../lib/format.js";
import { badge, notice } from "../ui/widgets.js";
import { fullView, kindOf, preview } from "./content.js";

function part(title, content) {
  const size =
    content &&
    `${kindOf(content)}, ${count(content.size, "byte")}${content.truncated ? ", cut short" : ""}`;
  return [h("h3", {}, title, " ", h("small", {}, size)), fullView(content)];
}

function partsOf(record) {
  const unsent = record.headerCount - record.headers.length;
  return [
    record.key && part("Key", record.key),
    part("Value", record.value),
    record.headers.map(({ name, value }) =>
      part(["Header ", h("code", { class: "name" }, name)], value),
    ),
    unsent > 0 && notice("warn", `The record has ${count(unsent, "more header")}.`),
  ];
}

/** A record alone on a page may be much longer than one of many, so `loadAlone` gets more of it. */
function bodyOf(record, loadAlone, onMore) {
  const contents = [record.key, record.value, ...record.headers.map((header) => header.value)];
  const isCut = contents.some((content) => content?.truncated);
  const failure = h("span", { role: "status" });
  const button = h("button", { type: "button", onclick: showMore }, "Show more of this record");
  const body = h(
    "div",
    { class: "parts", tabindex: -1 },
    partsOf(record),
    isCut && h("p", { class: "tools" }, button, failure),
  );

  async function showMore() {
    try {
      const longer = await loadAlone(record.offset);
      body.replaceChildren(h("div", {}, partsOf(longer)));
      onMore(longer);
      body.focus({ preventScroll: true });
    } catch (error) {
      failure.textContent = error.message;
    }
  }

  return body;
}

/** JSON cannot be told from other text by its start alone. */
function kindLineOf({ value }) {
  const kind = kindOf(value);
  return [
    bytes(value?.size),
    badge("idle", kind === "text" && value.truncated ? "cut short" : kind),
  ];
}

export function recordRow(record, loadAlone) {
  const kind = h("span", { class: "kind" }, kindLineOf(record));
  const onMore = (longer) => kind.replaceChildren(...kindLineOf(longer));
  const summary = h(
    "summary",
    {},
    h("span", { class: "offset" }, number(record.offset)),
    h("span", { class: "time" }, timestamp(record.timestamp)),
    h("span", { class: "key name" }, preview(record.key)),
    h("span", { class: "value name" }, preview(record.value)),
    kind,
  );
  const row = h("details", { class: "record" }, summary);
  row.addEventListener("toggle", () => row.append(bodyOf(record, loadAlone, onMore)), {
    once: true,
  });
  return row;
}
