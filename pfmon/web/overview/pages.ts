// SPDX-License-Identifier: MIT
// What a tab shows: one of its charts, with the means to choose another.

import { button, el, emptyState, fill } from "../dom";
import type { SelectionStore } from "../selection";
import { hideTooltip } from "../tooltip";
import type { Chart, Tab } from "./chart";
import { Picker } from "./picker";

export interface Page {
	name: string;
	hasData: boolean;
	/** `root` is attached and visible. Returns how to bring a chart to the front, by its name. */
	mount(root: HTMLElement): (chart?: string) => void;
}

/** Names that are longer in all go into a menu. */
const MOST_LETTERS_ON_BUTTONS = 36;

/** The control, and how to make it show a choice. */
function chooser(
	charts: Chart[],
	choose: (chart: Chart) => void,
): [HTMLElement[], (chosen: Chart) => void] {
	if (charts.length < 2) return [[], () => {}];
	if (charts.map((chart) => chart.name).join("").length > MOST_LETTERS_ON_BUTTONS) {
		const menu = el(
			"select",
			{ "aria-label": "Chart" },
			...charts.map((chart) => el("option", "", chart.name)),
		);

		menu.addEventListener("change", () => choose(charts[menu.selectedIndex]));
		return [
			[menu],
			(chosen) => {
				menu.selectedIndex = charts.indexOf(chosen);
			},
		];
	}

	const buttons = charts.map((chart) => button("button", () => choose(chart), chart.name));

	return [
		buttons,
		(chosen) => {
			for (const [index, each] of buttons.entries())
				each.setAttribute("aria-pressed", String(charts[index] === chosen));
		},
	];
}

function mountCharts(
	root: HTMLElement,
	charts: Chart[],
	store: SelectionStore,
): (name?: string) => void {
	const picker = new Picker(root, store);
	const caption = el("span", "muted clipped");
	const body = el("div", "chart");
	const [controls, markChosen] = chooser(charts, draw);
	let shown: Chart | undefined;

	function draw(chart: Chart): void {
		shown = chart;
		hideTooltip();
		markChosen(chart);
		fill(caption, chart.caption);
		fill(body, chart.draw(picker), ...chart.notes.map((note) => el("p", "chart-note", note)));
		body.scrollTop = 0;
		picker.refresh(true);
	}

	fill(root, el("div", "chart-bar", caption, ...controls), body);
	return (name) => {
		const wanted = charts.find((chart) => chart.name === name) ?? shown ?? charts[0];

		if (wanted !== shown) draw(wanted);
		else picker.refresh(true);
	};
}

export function pageOf({ name, charts, absence }: Tab, store: SelectionStore): Page {
	return {
		name,
		hasData: charts.length > 0,
		mount(root) {
			if (charts.length > 0) return mountCharts(root, charts, store);
			fill(root, emptyState(absence.title, absence.advice, absence.option));
			return () => {};
		},
	};
}
