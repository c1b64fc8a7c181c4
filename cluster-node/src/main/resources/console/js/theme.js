// Light or dark: as the system says, until the reader chooses.

const STORAGE_KEY = "flotilla-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const button = document.getElementById("theme");

function apply() {
  const theme = localStorage.getItem(STORAGE_KEY) ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  button.ariaPressed = String(theme === "dark");
  dispatchEvent(new Event("themechange"));
}

export function startTheme() {
  apply();
  systemIsDark.addEventListener("change", apply);
  button.addEventListener("click", () => {
    localStorage.setItem(STORAGE_KEY, button.ariaPressed === "true" ? "light" : "dark");
    apply();
  });
}
