// Lays out JSON from its own tokens. Parsing it would round big numbers, and drop repeated keys.

import { h } from "../lib/dom.js";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+/g;
const MOST_TOKENS_COLOURED = 20000;
const DEEPEST_INDENT = 40;

/** Whether the text is an object or an array. */
export function isJson(text) {
  try {
    JSON.parse(text);
    return /^\s*[{[]/.test(text);
  } catch {
    return false;
  }
}

function classOf(token, next) {
  if (token.startsWith('"')) {
    return next === ":" ? "json-name" : "json-string";
  }
  return /^[-\w]/.test(token) ? "json-literal" : null;
}

/** The nodes of text that `isJson`, on many lines or on one. */
export function jsonNodes(text, { indented }) {
  const tokens = text.match(TOKEN);
  let depth = 0;
  const lineBreak = (otherwise) =>
    indented ? `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}` : otherwise;
  const pieces = tokens.map((token) => {
    if (token === "{" || token === "[") {
      depth++;
      return token + lineBreak("");
    }
    if (token === "}" || token === "]") {
      depth--;
      return lineBreak("") + token;
    }
    return (token === "," && `,${lineBreak(" ")}`) || (token === ":" && ": ") || token;
  });
  if (tokens.length > MOST_TOKENS_COLOURED) {
    return pieces.join("");
  }
  return pieces.map((piece, index) => {
    const className = classOf(tokens[index], tokens[index + 1]);
    return className ? h("span", { class: className }, piece) : piece;
  });
}
