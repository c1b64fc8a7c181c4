// The record browser of one topic. The address always names what it shows.

import { h, update } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { addressOf } from "../lib/links.js";
import { topicFrame } from "../topics/frame.js";
import { badge } from "../ui/widgets.js";
import { recordControls } from "./controls.js";
import { readPage, readTail } from "./reading.js";

const ANCHORS = ["offset", "time", "before"];
const TITLES = ["Offset", "Time", "Key", "Value", "Size"];

function firstWithRecords(partitions) {
  return (
    partitions.find(({ contents }) => contents?.endOffset > contents?.startOffset)?.place.index ?? 0
  );
}

export function recordsPage({ name, partition: firstPartition, ...others }, signal) {
  const firstPlace = Object.fromEntries(
    Object.entries(others).filter(([key]) => ANCHORS.includes(key)),
  );
  const controls = recordControls(firstPlace, read);
  const actions = h("div", { class: "tools actions" });
  const status = h("div", { role: "status" });
  const list = h("div", { class: "records" });
  const older = h("button", { type: "button" }, "‹ Older");
  const newer = h("button", { type: "button" }, "Newer ›");
  let partition = null;
  let reading = new AbortController();

  /** A button that is disabled outright would drop the focus. */
  function lead(button, place) {
    button.ariaDisabled = String(!place);
    button.onclick = () => place && read(partition, place, true);
  }

  function showPage(page, wasTurned) {
    const [first, last] = [page.records.at(0), page.records.at(-1)];
    lead(older, page.fromOffset > page.startOffset && { before: page.fromOffset });
    lead(newer, page.nextOffset < page.endOffset && { offset: page.nextOffset });
    const range = h(
      "span",
      { class: "muted" },
      first && `Offsets ${number(first.offset)} to ${number(last.offset)}`,
    );
    update(actions, range, older, newer);
    if (wasTurned) {
      controls.showPlace({ offset: page.fromOffset });
    }
  }

  function follow(options) {
    let paused = false;
    const state = h("span", {});
    const pause = h("button", { type: "button", onclick: toggle }, "Pause");
    const onState = (held) =>
      update(state, held ? badge("idle", held) : badge("good", "Live, newest first"));

    function toggle() {
      paused = !paused;
      pause.textContent = paused ? "Resume" : "Pause";
      onState(paused && "Paused");
    }

    actions.append(state, pause);
    readTail({ ...options, isPaused: () => paused, onState });
  }

  function read(chosen, place, wasTurned = false) {
    partition = chosen;
    reading.abort();
    reading = new AbortController();
    history.replaceState(null, "", addressOf("/topic/records", { name, partition, ...place }));
    if (!wasTurned) {
      for (const element of [actions, status, list]) {
        element.replaceChildren();
      }
    }
    const options = {
      source: { topic: name, partition },
      list,
      status,
      signal: AbortSignal.any([signal, reading.signal]),
    };
    if (Object.keys(place).length === 0) {
      follow(options);
    } else {
      readPage({
        ...options,
        place,
        onPage: (page) => showPage(page, wasTurned || "before" in place),
      });
    }
  }

  function show({ partitions }) {
    if (partition === null) {
      read(firstPartition ?? firstWithRecords(partitions), firstPlace);
    }
    controls.showPartitions(partitions, partition);
  }

  const titles = h(
    "div",
    { class: "record-titles", "aria-hidden": "true" },
    TITLES.map((title) => h("span", {}, title)),
  );
  const bar = h("div", { class: "record-bar" }, controls.element, actions);
  return topicFrame({ name, tab: "Records", signal, show }, [bar, status, titles, list]);
}
