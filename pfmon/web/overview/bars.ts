// SPDX-License-Identifier: MIT
// Horizontal bars on one scale, each with its name and figures.

import { el } from "../dom";
import type { Fact, Selection } from "../selection";
import { type Series, legend } from "./chart";
import type { Picker } from "./picker";
import { greatest, percentOf } from "./rows";

export interface Bar {
	name: string;
	/** Follows the name, faintly. */
	aside?: string;
	/** One for each series, laid end to end. */
	lengths: number[];
	/** In place of the series' own. */
	colour?: string;
	/** One under each heading but the first. */
	figures: string[];
	/** Why the figures are not exact. */
	warning?: string;
	facts?: Fact[];
	subject?: Selection;
}

export interface Bars {
	headings: string[];
	series?: Series[];
	bars: Bar[];
	/** About what was left out. */
	footer?: string;
}

function drawTrack(bar: Bar, series: Series[], scale: number): HTMLElement {
	const parts = bar.lengths.map((length, index) => {
		const part = el("i", { hidden: length <= 0 });

		part.style.width = `${percentOf(length, scale)}%`;
		part.style.background = bar.colour ?? series[index]?.colour ?? "var(--series-0)";
		return part;
	});

	return el("span", "bar-track", ...parts);
}

function drawBar(bar: Bar, chart: Bars, scale: number, picker: Picker): HTMLElement {
	const facts = bar.figures.map((value, index) => ({ label: chart.headings[index + 1], value }));
	const row = el(
		bar.subject ? "button" : "div",
		"bar",
		el(
			"span",
			"bar-label",
			el("span", "bar-name clipped", bar.name),
			bar.aside && el("span", "bar-aside clipped", bar.aside),
			bar.warning && el("span", "badge warning", bar.warning),
		),
		drawTrack(bar, chart.series ?? [], scale),
		...bar.figures.map((figure) => el("span", "bar-figure", figure)),
	);

	picker.bind(row, bar.name, [...facts, ...(bar.facts ?? [])], bar.subject);
	return row;
}

export function drawBars(chart: Bars, picker: Picker): HTMLElement {
	const scale = greatest(chart.bars.map((bar) => bar.lengths.reduce((all, one) => all + one, 0)));
	const [first, ...others] = chart.headings;
	const labels = chart.bars.map(
		(bar) => `${bar.name} ${bar.aside ?? ""} ${bar.warning?.padEnd(14) ?? ""}`,
	);
	const element = el(
		"div",
		"bars",
		el(
			"div",
			"bar-headings",
			el("span", "bar-label", first),
			el("span", "bar-track"),
			...others.map((heading) => el("span", "bar-figure", heading)),
		),
		...chart.bars.map((bar) => drawBar(bar, chart, scale, picker)),
		chart.footer && el("p", "bars-footer muted", chart.footer),
		chart.series && legend(chart.series),
	);

	element.style.setProperty(
		"--label",
		String(greatest([first, ...labels].map((label) => label.length))),
	);
	return element;
}
