// Light or dark: as the system says, until the reader chooses.

const STORAGE_KEY = "flotilla-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const button = document.getElementById("theme");
let chosen = null;

/** A browser may block storage, and the choice then lasts as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function apply() {
  const theme = chosen ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  button.ariaPressed = String(theme === "dark");
  dispatchEvent(new Event("themechange"));
}

export function startTheme() {
  chosen = withStorage((storage) => storage.getItem(STORAGE_KEY));
  apply();
  systemIsDark.addEventListener("change", apply);
  button.addEventListener("click", () => {
    chosen = button.ariaPressed === "true" ? "light" : "dark";
    withStorage((storage) => storage.setItem(STORAGE_KEY, chosen));
    apply();
  });
}
