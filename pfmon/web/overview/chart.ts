// SPDX-License-Identifier: MIT
// What the overview's tabs are made of.

import { type Child, el, swatch } from "../dom";
import type { Picker } from "./picker";

export interface Chart {
	/** Short, since it is on the control that chooses among a tab's charts. */
	name: string;
	caption: string;
	/** Those of its tables. */
	notes: string[];
	draw(picker: Picker): HTMLElement;
}

export interface Tab {
	name: string;
	/** Only those that have data. */
	charts: Chart[];
	/** Shown if there are none. */
	absence: { title: string; advice: string; option: string };
}

export interface Series {
	name: string;
	colour: string;
}

export function legend(series: Series[]): HTMLElement {
	return el(
		"div",
		"legend",
		...series.map((each) => el("span", "", swatch(each.colour), each.name)),
	);
}

/** Charts side by side, or one above the other where there is no room. */
export function beside(...children: Child[]): HTMLElement {
	return el("div", "chart-pair", ...children);
}
