// SPDX-License-Identifier: MIT
// Numbers for people, the same in every locale.

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Three significant digits, in the largest unit that leaves at least one whole. */
function scaled(value: number, step: number, units: string[]): string {
	let rest = Math.abs(value);
	let unit = 0;

	for (; rest >= step - 0.5 && unit < units.length - 1; unit++) rest /= step;

	const isWhole = (unit === 0 && Number.isInteger(rest)) || rest >= 99.95;
	const digits = isWhole ? grouped.format(rest) : rest.toFixed(rest >= 9.995 ? 1 : 2);

	return `${value < 0 ? "-" : ""}${digits}${units[unit]}`;
}

/** 1.23 ms */
export function formatTime(ns: number): string {
	return scaled(ns, 1000, [" ns", " µs", " ms", " s"]);
}

/** 1.50 MiB */
export function formatBytes(bytes: number): string {
	return scaled(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);
}

/** 1,234,567 */
export function formatCount(count: number): string {
	return grouped.format(count);
}

/** 1.23M */
export function formatShort(count: number): string {
	return scaled(count, 1000, ["", "k", "M", "G", "T", "P"]);
}

/** 12.3%, of a number from 0 to 100. */
export function formatPercent(percent: number): string {
	return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/** 1 thread, 2 threads */
export function plural(count: number, noun: string): string {
	return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
