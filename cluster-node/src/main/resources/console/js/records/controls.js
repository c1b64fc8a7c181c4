// The form that chooses a partition, and where in it to read.

import { h, update } from "../lib/dom.js";
import { timestamp } from "../lib/format.js";

const MODES = {
  tail: "Newest, live",
  oldest: "Oldest",
  offset: "From an offset",
  time: "From a time",
};

function field(label, control) {
  return h("label", {}, h("span", {}, label), control);
}

function modeOf(place) {
  if ("time" in place) {
    return "time";
  }
  return "offset" in place || "before" in place ? "offset" : "tail";
}

function optionOf({ place, contents }) {
  const records = contents && Number(contents.endOffset) - Number(contents.startOffset);
  return h(
    "option",
    { value: place.index },
    place.index,
    records === 0 && " (empty)",
    place.leader === null && " (no leader)",
  );
}

/** `onChoice` gets a partition, and a place: an `offset`, a `time`, or for the tail neither. */
export function recordControls(initial, onChoice) {
  const partition = h("select", { name: "partition", onchange: choose });
  const modes = Object.entries(MODES).map(([value, words]) => h("option", { value }, words));
  const mode = h("select", { name: "mode", onchange: choose }, modes);
  const offset = h("input", {
    name: "offset",
    inputmode: "numeric",
    pattern: "[\\s,]*\\d[\\d\\s,]*",
    title: "A whole number",
    required: true,
  });
  const time = h("input", { name: "time", type: "datetime-local", step: 1, required: true });
  const fields = { offset: field("Offset", offset), time: field("Local time", time) };
  const go = h("button", { type: "submit", class: "primary" }, "Show");
  const form = h(
    "form",
    { class: "tools", onsubmit: choose },
    field("Partition", partition),
    field("Read", mode),
    fields.offset,
    fields.time,
    go,
  );

  function showFields() {
    offset.disabled = fields.offset.hidden = mode.value !== "offset";
    time.disabled = fields.time.hidden = mode.value !== "time";
    go.hidden = offset.disabled && time.disabled;
  }

  function choose(event) {
    event.preventDefault();
    showFields();
    if (form.reportValidity()) {
      const places = {
        oldest: { offset: 0 },
        offset: { offset: offset.value.replace(/\D/g, "") },
        time: { time: new Date(time.value).getTime() },
      };
      onChoice(partition.value, places[mode.value] ?? {});
    }
  }

  function showPlace(place) {
    mode.value = modeOf(place);
    offset.value = place.offset ?? 0;
    showFields();
  }

  showPlace(initial);
  time.value = timestamp(initial.time ?? Date.now() - 60000).slice(0, -".000".length);
  return {
    element: form,
    showPlace,
    showPartitions(partitions, chosen) {
      update(partition, partitions.map(optionOf));
      // Setting it again would disturb a list that is open.
      if (partition.value !== String(chosen)) {
        partition.value = chosen;
      }
    },
  };
}
