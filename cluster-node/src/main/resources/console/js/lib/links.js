// The addresses of the pages. A name goes in the query, where any character is safe.

import { h } from "./dom.js";

export function addressOf(path, parameters) {
  return `#${path}?${new URLSearchParams(parameters)}`;
}

export function placeOf(hash) {
  const [, path, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
  return { path: path || "/", parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function topicLink(name) {
  return h("a", { class: "name", href: addressOf("/topic", { name }) }, name);
}

export function groupLink(id) {
  return h("a", { class: "name", href: addressOf("/group", { id }) }, id === "" ? "(no name)" : id);
}

/** Leads to a partition's records: from an offset, or without one the newest. */
export function recordsLink(text, name, partition, offset = null) {
  const parameters = offset === null ? { name, partition } : { name, partition, offset };
  return h("a", { href: addressOf("/topic/records", parameters) }, text);
}
