// The two ways to read a partition: a page at a time, or following its end.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { emptyState, notice } from "../ui/widgets.js";
import { recordRow } from "./record.js";

const PAGE_RECORDS = 50;
const TAIL_STEP = 100;
const TAIL_RECORDS = 200;

function rowsOf(source, page) {
  async function loadAlone(offset) {
    const [record] = (await get("records", { ...source, offset, limit: 1 })).records;
    if (record?.offset !== offset) {
      throw new Error("This record has been deleted since.");
    }
    return record;
  }
  return page.records.map((record) => recordRow(record, loadAlone));
}

function whyEmpty(page, otherwise) {
  if (page.startOffset < page.endOffset) {
    return emptyState(
      otherwise,
      `The partition's offsets run from ${number(page.startOffset)} up to ${number(page.endOffset)}.`,
    );
  }
  return emptyState(
    page.endOffset > 0
      ? "All records of this partition have been deleted."
      : "This partition has no records yet.",
  );
}

/** Shows one page, oldest first, and tries until it has it. `onPage` gets that page. */
export function readPage({ source, place, list, status, signal, onPage }) {
  const done = new AbortController();

  function answered(page) {
    done.abort();
    if (signal.aborted) {
      return;
    }
    const wasDeleted = place.offset > 0 && place.offset < page.startOffset;
    list.replaceChildren(...rowsOf(source, page));
    update(
      status,
      wasDeleted &&
        notice("warn", `The records before offset ${number(page.startOffset)} have been deleted.`),
      page.records.length === 0 && whyEmpty(page, "There are no records here."),
    );
    onPage(page);
  }

  const failed = (error) => signal.aborted || update(status, notice("warn", error.message));
  const step = () =>
    get("records", { ...source, ...place, limit: PAGE_RECORDS }).then(answered, failed);
  poll({ signal: AbortSignal.any([signal, done.signal]), everyMillis: 1000, step });
}

/** New rows would move what the reader is looking at, and in time push it off the list. */
function isBeingRead(list) {
  const selection = getSelection();
  return (
    list.querySelector("[open], :focus-visible") !== null ||
    (!selection.isCollapsed && list.contains(selection.anchorNode))
  );
}

/** Follows the end, newest first. When it is more than a step behind, it skips to the newest. */
export function readTail({ source, list, status, signal, isPaused, onState }) {
  let next = null;

  async function advance() {
    const ask = (place) => get("records", { ...source, limit: PAGE_RECORDS, ...place });
    let page = await ask(next === null ? {} : { offset: next, limit: TAIL_STEP });
    // An end that has moved back is that of a new topic with the same name.
    if (page.endOffset < next) {
      next = null;
      list.replaceChildren();
      page = await ask({});
    } else if (Number(page.endOffset) - Number(page.nextOffset) > TAIL_STEP) {
      page = await ask({});
    }
    if (signal.aborted || isPaused() || isBeingRead(list)) {
      return;
    }
    if (next !== null && page.fromOffset > next) {
      list.prepend(
        h(
          "p",
          { class: "skipped" },
          `Skipped offsets ${number(next)} up to ${number(page.fromOffset)}`,
        ),
      );
    }
    next = page.nextOffset;
    list.prepend(...rowsOf(source, page).reverse());
    while (list.childElementCount > TAIL_RECORDS) {
      list.lastElementChild.remove();
    }
    update(status, list.childElementCount === 0 && whyEmpty(page, "There are no recent records."));
  }

  const heldBy = () =>
    (isPaused() && "Paused") || (isBeingRead(list) && "Waiting while you read") || null;

  async function step() {
    let failure = null;
    if (heldBy() === null) {
      failure = await advance().catch((error) => error);
    }
    if (signal.aborted) {
      return;
    }
    if (failure) {
      update(status, failure.status !== 0 && notice("warn", failure.message));
    }
    onState(heldBy() ?? (failure && "Trying again"));
  }

  poll({ signal, everyMillis: 1000, step });
}
