// SPDX-License-Identifier: MIT
// A square heat map, from the label of each row to that of each column.

import { el } from "../dom";
import type { Fact, Selection } from "../selection";
import type { Picker } from "./picker";
import { greatest } from "./rows";

/** With more columns, a cell has no room for its figure. */
const MOST_WITH_FIGURES = 6;
const MOST_LABELS = 8;

export interface Entry {
	row: number;
	column: number;
	value: number;
	title: string;
	facts: Fact[];
	subject?: Selection;
}

export interface Matrix {
	title: string;
	labels: string[];
	entries: Entry[];
	format(value: number): string;
}

/** Rows and columns count from 0, and -1 is that of the labels. */
function place(
	element: HTMLElement,
	row: number,
	column: number,
	rows = 1,
	columns = 1,
): HTMLElement {
	element.style.gridArea = `${row + 2} / ${column + 2} / span ${rows} / span ${columns}`;
	return element;
}

function drawEntry(entry: Entry, matrix: Matrix, most: number, picker: Picker): HTMLElement {
	const figure = matrix.format(entry.value);
	const cell = el(
		entry.subject ? "button" : "div",
		{ class: "matrix-cell", "aria-label": `${entry.title}: ${figure}` },
		matrix.labels.length <= MOST_WITH_FIGURES && figure,
	);
	const heat = most > 0 ? entry.value / most : 0;

	cell.style.setProperty("--heat", String(heat));
	cell.classList.toggle("hot", heat > 0.6);
	picker.bind(cell, entry.title, entry.facts, entry.subject);
	return place(cell, entry.row, entry.column);
}

function drawLabels(labels: string[]): HTMLElement[] {
	const step = Math.ceil(labels.length / MOST_LABELS);
	const classes = step > 1 ? "matrix-label sparse" : "matrix-label";

	return labels.flatMap((label, index) => {
		const span = Math.min(step, labels.length - index);

		if (index % step !== 0) return [];
		return [
			place(el("span", classes, label), index, -1, span, 1),
			place(el("span", classes, label), -1, index, 1, span),
		];
	});
}

export function drawMatrix(matrix: Matrix, picker: Picker): HTMLElement {
	const size = matrix.labels.length;
	const most = greatest(matrix.entries.map((entry) => entry.value));
	const grid = el(
		"div",
		"matrix-grid",
		place(el("div", "matrix-ground"), 0, 0, size, size),
		...drawLabels(matrix.labels),
		...matrix.entries.map((entry) => drawEntry(entry, matrix, most, picker)),
	);

	grid.style.setProperty("--size", String(size));
	return el(
		"div",
		"matrix",
		el("div", "matrix-title", matrix.title),
		grid,
		el("div", "legend", "0", el("span", "matrix-ramp"), matrix.format(most)),
	);
}
