// Shows a key, a value or a header's value as what it is: JSON, other text, or bytes.

import { h } from "../lib/dom.js";
import { isJson, jsonNodes } from "./json.js";

const PREVIEW_CHARACTERS = 400;
const PREVIEW_BYTES = 48;
const BYTES_PER_LINE = 16;

function bytesOf(content) {
  return Uint8Array.from(atob(content.base64), (letter) => letter.charCodeAt(0));
}

function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

function hexDump(bytes) {
  const lines = [];
  for (let at = 0; at < bytes.length; at += BYTES_PER_LINE) {
    const some = bytes.subarray(at, at + BYTES_PER_LINE);
    const letters = String.fromCharCode(...some).replace(/[^ -~]/g, "·");
    lines.push(
      `${at.toString(16).padStart(6, "0")}  ${hex(some).padEnd(3 * BYTES_PER_LINE)} ${letters}`,
    );
  }
  return lines.join("\n");
}

/** One of null, empty, binary, JSON and text. */
export function kindOf(content) {
  if (content === null) {
    return "null";
  }
  if (content.size === 0) {
    return "empty";
  }
  if (content.text === null) {
    return "binary";
  }
  return isJson(content.text) ? "JSON" : "text";
}

/** Its start, for one line. */
export function preview(content) {
  const kind = kindOf(content);
  if (kind === "binary") {
    return h("span", { class: "hex" }, hex(bytesOf(content).subarray(0, PREVIEW_BYTES)));
  }
  if (kind === "JSON" && content.text.length <= PREVIEW_CHARACTERS) {
    return jsonNodes(content.text, { indented: false });
  }
  return content?.size ? content.text.slice(0, PREVIEW_CHARACTERS) : h("em", {}, kind);
}

/** All of it that the node sent. */
export function fullView(content) {
  const kind = kindOf(content);
  if (kind === "binary") {
    return h("pre", { class: "hex", tabindex: 0 }, hexDump(bytesOf(content)));
  }
  if (kind === "JSON") {
    return h("pre", { tabindex: 0 }, jsonNodes(content.text, { indented: true }));
  }
  return h("pre", { tabindex: 0 }, content?.size ? content.text : h("em", {}, kind));
}
