// The small parts that several pages share.

import { h } from "../lib/dom.js";

/** A page's title. It takes the focus after a link is followed. */
export function heading(title, parent) {
  return h(
    "div",
    { class: "heading" },
    parent && h("a", { class: "parent", href: parent.href }, parent.title),
    h("h1", { class: "name", tabindex: -1 }, title),
  );
}

export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), children);
}

/** The tone is good, warn, bad or idle. */
export function badge(tone, text) {
  return h("span", { class: `badge ${tone}` }, text);
}

export function notice(tone, ...children) {
  return h("p", { class: `notice ${tone}` }, children);
}

export function emptyState(sentence, ...advice) {
  return h(
    "div",
    { class: "empty" },
    h("strong", {}, sentence),
    advice.length > 0 && h("p", {}, advice),
  );
}

/** Figures with their names, from pairs of a name and a value. */
export function facts(className, pairs) {
  return h(
    "dl",
    { class: className },
    pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** A bar for a share from 0 to 1. */
export function gauge(share, label, tone = "") {
  return h("progress", { class: tone, max: 1, value: share, "aria-label": label });
}
