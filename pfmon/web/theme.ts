// SPDX-License-Identifier: MIT
// The colours of theme.css, for code that draws.

export const NR_SERIES = 8;

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const listeners: (() => void)[] = [];

function setDark(isDark: boolean): void {
	root.dataset.theme = isDark ? "dark" : "light";
	for (const listener of listeners) listener();
}

export function followSystemTheme(): void {
	setDark(systemIsDark.matches);
	systemIsDark.addEventListener("change", () => setDark(systemIsDark.matches));
}

export function toggleTheme(): void {
	setDark(root.dataset.theme !== "dark");
}

export function onThemeChange(listener: () => void): void {
	listeners.push(listener);
}

/** The value of a variable such as "--text". Colours are #rrggbb. Slow: keep the result. */
export function themeValue(variable: string): string {
	return getComputedStyle(root).getPropertyValue(variable).trim();
}

const seriesByName = new Map<string, number>();

/** The N of a name's --series-N in every panel. Names take turns, so that the first ones differ. */
export function seriesOf(name: string): number {
	const series = seriesByName.get(name) ?? seriesByName.size % NR_SERIES;

	seriesByName.set(name, series);
	return series;
}

/** For CSS and SVG. */
export function colourOf(name: string): string {
	return `var(--series-${seriesOf(name)})`;
}
