// A part of a page that keeps itself up to date, and says so when it cannot.

import { h, update } from "../lib/dom.js";
import { poll } from "../lib/poll.js";
import { emptyState, notice } from "./widgets.js";

const NOT_FOUND = 404;

/**
 * Calls `show` with each answer of `load`, and reveals the content after the first. When a request
 * fails the last answer stays, unless what it described is gone. Where `load` may wait long,
 * `glance` is asked first, for an answer that is quick and may have gaps.
 */
export function live({ glance, load, show, everyMillis = 1000, ...polling }, ...children) {
  const status = h("div", { role: "status" }, h("p", { class: "loading" }, "Loading…"));
  const content = h("div", { class: "stack", hidden: true }, children);

  function answered(answer) {
    if (polling.signal.aborted) {
      return;
    }
    content.hidden = false;
    update(status);
    show(answer);
  }

  function failed(error) {
    content.hidden ||= error.status === NOT_FOUND;
    if (content.hidden) {
      update(status, emptyState(error.message, "This page keeps looking."));
    } else {
      // The shell already says that the node does not answer.
      update(
        status,
        error.status !== 0 && notice("warn", `${error.message} These figures are out of date.`),
      );
    }
  }

  async function start() {
    // Whatever is wrong with a glance, the first step reports it if it lasts.
    await glance?.()
      .then(answered)
      .catch(() => {});
    poll({ ...polling, everyMillis, step: () => load().then(answered).catch(failed) });
  }

  start();
  return h("div", { class: "live" }, status, content);
}
