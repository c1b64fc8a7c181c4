// A chart of the last few minutes, drawn by uPlot. Its legend has the latest values, or those under the pointer.

import uPlot from "../../uplot/uPlot.esm.js";
import { h, update } from "../lib/dom.js";
import { clock } from "../lib/format.js";

const HEIGHT = 150;
const SHORTEST_SPAN_SECONDS = 60;
const GAP_SECONDS = 15;
const FONT = "11px Inter, system-ui, sans-serif";

/** A canvas takes no CSS variable, so the colours are read from elements that the theme styles. */
function colourOf(element, property = "color") {
  return () => getComputedStyle(element)[property];
}

/** Breaks the lines where nothing was sampled. */
function withGaps(points) {
  return points.flatMap((point, index) => {
    const isLate = index > 0 && point.time - points[index - 1].time > GAP_SECONDS * 1000;
    return isLate ? [{ time: point.time - 1 }, point] : [point];
  });
}

function optionsOf({ area, keys, format, onCursor }) {
  const axis = { stroke: colourOf(area), font: FONT, ticks: { show: false } };
  const lineOf = (key, index) => ({
    stroke: colourOf(key),
    fill: () => colourOf(key)().replace(/rgb\((.*)\)/, "rgba($1, 0.08)"),
    width: 2,
    dash: index > 0 ? [6, 4] : [],
    points: { size: 5, show: false, filter: isolatedPoints },
  });
  return {
    width: 0,
    height: HEIGHT,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    hooks: { setCursor: [onCursor] },
    scales: {
      x: { range: (_plot, first, last) => [Math.min(first, last - SHORTEST_SPAN_SECONDS), last] },
      y: { range: (_plot, _least, most) => [0, most > 0 ? most * 1.15 : 4] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 80,
        grid: { show: false },
        values: (_plot, at) => at.map((it) => clock(it * 1000)),
      },
      {
        ...axis,
        size: 58,
        grid: { stroke: colourOf(area, "borderColor"), width: 1 },
        values: (_plot, at) => at.map(format),
      },
    ],
    series: [{}, ...keys.map(lineOf)],
  };
}

/** A value with no neighbour makes no line, so it gets a dot. */
function isolatedPoints(plot, series) {
  const values = plot.data[series];
  const has = (index) => (values[index] ?? null) !== null;
  return [...values.keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
}

/** Each line has a `label`, and the `field` that it takes from a point. A point also has a `time`. */
export function timeChart({ title, lines, format, signal }) {
  const values = lines.map(() => h("b", {}));
  const keys = lines.map((_line, index) => h("i", { class: `key line-${index + 1}` }));
  const legend = lines.map((line, index) =>
    h("span", {}, keys[index], line.label, " ", values[index]),
  );
  const area = h("div", { class: "plot", "aria-hidden": "true" });
  let points = [];

  function showValues({ cursor }) {
    const point = points[cursor.idx] ?? points.at(-1);
    for (const [index, line] of lines.entries()) {
      update(values[index], format(point?.[line.field]));
    }
  }

  const plot = new uPlot(
    optionsOf({ area, keys, format, onCursor: showValues }),
    [[], ...lines.map(() => [])],
    area,
  );
  const resizes = new ResizeObserver(() =>
    plot.setSize({ width: area.clientWidth, height: HEIGHT }),
  );
  resizes.observe(area);
  addEventListener("themechange", () => plot.redraw(), { signal });
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    plot.destroy();
  });

  return {
    element: h(
      "section",
      { class: "card chart" },
      h("header", {}, h("h2", {}, title), h("p", {}, legend)),
      area,
    ),
    show(latest) {
      points = withGaps(latest);
      const columns = lines.map((line) => points.map((point) => point[line.field] ?? null));
      plot.setData([points.map((point) => point.time / 1000), ...columns]);
      showValues(plot);
    },
  };
}
