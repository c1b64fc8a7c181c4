// A table that the reader can sort and search, and whose rows can change under them.

import { h, update } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { emptyState, facts } from "./widgets.js";

const FIRST_ROWS = 100;
const NAMES = new Intl.Collator("en", { numeric: true });

/** What is not known sorts below everything. */
function compare(a, b) {
  if (typeof a === "string" && typeof b === "string") {
    return NAMES.compare(a, b);
  }
  return Number((a ?? -1) > (b ?? -1)) - Number((a ?? -1) < (b ?? -1));
}

/** A column of one number from each row. */
export function figure(title, valueIn, format, hint) {
  return { title, hint, numeric: true, cell: (row) => format(valueIn(row)), sortBy: valueIn };
}

/** The hints again, since neither a keyboard nor a finger can hover. */
function hintsOf(columns) {
  const pairs = columns.filter((it) => it.hint).map((it) => [it.title, it.hint]);
  return (
    pairs.length > 0 &&
    h("details", { class: "hints" }, h("summary", {}, "What the columns mean"), facts("", pairs))
  );
}

/**
 * A column has a `title` and a `cell(row)`, and may have a `hint`, `numeric`, and `sortBy(row)`.
 * `key(row)` names a row. With `searchIn(row)`, the table has a search field. `empty()` is shown
 * in place of a table that has no rows.
 */
export function dataTable({ noun, columns, key, searchIn, empty }) {
  let rows = [];
  let order = null;
  let limit = FIRST_ROWS;
  const label = `Search ${noun}s`;
  const search = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: draw,
  });
  const tally = h("span", { class: "muted" });
  const tools = h("div", { class: "tools" }, search, tally);
  const body = h("div", {});
  const hints = h("div", {}, hintsOf(columns));

  function sortBy(column) {
    order = {
      column,
      descending: order?.column === column ? !order.descending : Boolean(column.numeric),
    };
    draw();
  }

  function showMore() {
    limit *= 4;
    draw();
    if (!body.querySelector(".more")) {
      body.querySelector(".scroll").focus({ preventScroll: true });
    }
  }

  function headOf(column) {
    const sorted = order?.column === column && (order.descending ? "descending" : "ascending");
    return h(
      "th",
      { scope: "col", class: column.numeric && "numeric", title: column.hint, "aria-sort": sorted },
      column.sortBy
        ? h("button", { type: "button", onclick: () => sortBy(column) }, column.title)
        : column.title,
    );
  }

  function rowOf(row) {
    const cells = columns.map((column) =>
      h("td", { "data-title": column.title, class: column.numeric && "numeric" }, column.cell(row)),
    );
    return h("tr", { "data-key": key(row) }, cells);
  }

  function matching() {
    const wanted = search.value.trim().toLowerCase();
    const found = rows.filter(
      (row) => wanted === "" || searchIn(row).toLowerCase().includes(wanted),
    );
    const sign = order?.descending ? -1 : 1;
    return order
      ? found.sort((a, b) => sign * compare(order.column.sortBy(a), order.column.sortBy(b)))
      : found;
  }

  function draw() {
    const found = matching();
    hints.hidden = found.length === 0;
    tools.hidden = !searchIn || rows.length === 0;
    update(
      tally,
      found.length < rows.length && `${number(found.length)} of `,
      count(rows.length, noun),
    );
    if (found.length === 0) {
      update(
        body,
        rows.length === 0 ? empty() : emptyState(`No ${noun} matches “${search.value.trim()}”.`),
      );
      return;
    }
    const head = h("thead", {}, h("tr", {}, columns.map(headOf)));
    const table = h("table", {}, head, h("tbody", {}, found.slice(0, limit).map(rowOf)));
    const hidden = found.length - limit;
    update(
      body,
      h(
        "div",
        {
          class: "scroll",
          "data-key": "rows",
          role: "group",
          "aria-label": `${noun}s`,
          tabindex: 0,
        },
        table,
      ),
      hidden > 0 &&
        h(
          "button",
          { type: "button", class: "more", onclick: showMore },
          `Show more (${number(hidden)} left)`,
        ),
    );
  }

  return {
    element: h("div", { class: "listing" }, tools, body, hints),
    show(latest) {
      rows = latest;
      draw();
    },
  };
}
