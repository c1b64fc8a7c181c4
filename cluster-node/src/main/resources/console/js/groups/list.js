// All consumer groups.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { number, UNKNOWN } from "../lib/format.js";
import { groupLink, topicLink } from "../lib/links.js";
import { live } from "../ui/live.js";
import { dataTable } from "../ui/table.js";
import { emptyState, heading, notice } from "../ui/widgets.js";
import { LAG_COLUMNS, LAG_EVERY_MILLIS, stateBadge, warningLine } from "./lag.js";
import { remember, trendOf } from "./trend.js";

const TOPICS_NAMED = 2;

function topicsOf({ topics }) {
  const named = topics
    .slice(0, TOPICS_NAMED)
    .map((topic, index) => [index > 0 && ", ", topicLink(topic)]);
  const more = topics.length - TOPICS_NAMED;
  return topics.length === 0 ? UNKNOWN : [named, more > 0 && ` and ${number(more)} more`];
}

const COLUMNS = [
  {
    title: "Group",
    cell: (group) => [groupLink(group.id), warningLine(group.lag)],
    sortBy: (group) => group.id,
  },
  { title: "State", cell: (group) => stateBadge(group.state), sortBy: (group) => group.state },
  { title: "Topics", cell: topicsOf },
  ...LAG_COLUMNS,
  {
    title: "Trend",
    hint: "Of the lag in records, over 30 seconds",
    cell: (group) => (group.lag ? trendOf(group.id) : UNKNOWN),
  },
];

export function groupsPage(_parameters, signal) {
  const gaps = h("div", { role: "status" });
  let isComplete = true;
  const table = dataTable({
    noun: "group",
    columns: COLUMNS,
    key: (group) => group.id,
    searchIn: (group) => [group.id, ...group.topics].join("\n"),
    empty: () =>
      isComplete
        ? emptyState(
            "There are no consumer groups yet.",
            h("code", {}, "flotilla consume greetings --group readers"),
            " starts one.",
          )
        : emptyState("No group has been reached yet."),
  });

  function show({ groups, complete }) {
    isComplete = complete;
    remember(groups);
    update(
      gaps,
      !complete &&
        notice(
          "warn",
          "Some groups may be missing: their coordinator is down, slow or still starting.",
        ),
    );
    table.show(groups);
  }

  return [
    heading("Consumer groups"),
    live(
      {
        signal,
        everyMillis: LAG_EVERY_MILLIS,
        glance: () => get("groups", { hurry: 1 }),
        load: () => get("groups"),
        show,
      },
      gaps,
      h("div", { class: "card" }, table.element),
    ),
  ];
}
