// Starts the shell, and shows the page that the address names.

import { groupPage } from "./groups/group.js";
import { groupsPage } from "./groups/list.js";
import { h } from "./lib/dom.js";
import { placeOf } from "./lib/links.js";
import { overviewPage } from "./overview/page.js";
import { recordsPage } from "./records/page.js";
import { startStatus } from "./status.js";
import { startTheme } from "./theme.js";
import { topicsPage } from "./topics/list.js";
import { partitionsPage } from "./topics/partitions.js";
import { settingsPage } from "./topics/settings.js";
import { emptyState, heading } from "./ui/widgets.js";

/** A page takes its parameters and a signal that ends its work, and returns its elements. */
const PAGES = new Map([
  ["/", { section: "overview", page: overviewPage }],
  ["/topics", { section: "topics", page: topicsPage }],
  ["/topic", { section: "topics", page: partitionsPage }],
  ["/topic/records", { section: "topics", page: recordsPage }],
  ["/topic/settings", { section: "topics", page: settingsPage }],
  ["/groups", { section: "groups", page: groupsPage }],
  ["/group", { section: "groups", page: groupPage }],
]);

const main = document.querySelector("main");
let visit = new AbortController();

function missingPage() {
  return [
    heading("No such page"),
    emptyState(
      "This address names no page of the console.",
      h("a", { href: "#/" }, "Go to the overview"),
    ),
  ];
}

function showPage() {
  visit.abort();
  visit = new AbortController();
  const { path, parameters } = placeOf(location.hash);
  const { section, page } = PAGES.get(path) ?? { page: missingPage };
  main.replaceChildren(...page(parameters, visit.signal));
  document.title = `${main.querySelector("h1").textContent} · Flotilla`;
  for (const link of document.querySelectorAll("[data-section]")) {
    link.ariaCurrent = link.dataset.section === section ? "page" : null;
  }
}

startTheme();
startStatus();
showPage();
addEventListener("hashchange", () => {
  showPage();
  scrollTo(0, 0);
  main.querySelector("h1").focus({ preventScroll: true });
});
