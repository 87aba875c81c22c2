export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const KEY = "weir.theme";

export const savedTheme = (): Theme =>
  THEMES.find((theme) => theme === localStorage.getItem(KEY)) ?? "system";

export function applySavedTheme() {
  document.documentElement.dataset.theme = savedTheme();
}

export function saveTheme(theme: Theme) {
  localStorage.setItem(KEY, theme);
  applySavedTheme();
}
