// SPDX-License-Identifier: MIT
// The flame graph, with callers above their callees.

import type { Report, TableRow } from "../data";
import { button, el, fill } from "../dom";
import { colourOf } from "../theme";
import { formatPercent, formatTime, plural } from "../units";
import type { Chart, Tab } from "./chart";
import type { Picker } from "./picker";
import { amount, groupBy, percentOf, tableOf, text } from "./rows";

const ROW_PX = 19;

/** Of the width. Anything narrower appears on zooming in. */
const NARROWEST_PERCENT = 0.2;

interface Frame {
	name: string;
	caller: Frame | null;
	depth: number;
	/** These two include the callees. Samples need not weigh the same, so they may differ. */
	weight: number;
	value: number;
	ownValue: number;
	callees: Map<string, Frame>;
}

interface Scale {
	weightKey: string;
	valueKey: string;
	format(value: number): string;
}

const SAMPLED: Scale = {
	weightKey: "percent",
	valueKey: "samples",
	format: (nr) => plural(nr, "sample"),
};
const TRACED: Scale = { weightKey: "self_ns", valueKey: "self_ns", format: formatTime };

function newFrame(name: string, caller: Frame | null): Frame {
	const depth = caller ? caller.depth + 1 : 0;
	const frame: Frame = {
		name,
		caller,
		depth,
		weight: 0,
		value: 0,
		ownValue: 0,
		callees: new Map(),
	};

	caller?.callees.set(name, frame);
	return frame;
}

function buildTree(rows: TableRow[], scale: Scale): Frame {
	const root = newFrame("all", null);

	for (const row of rows) {
		const leaf = text(row, "stack")
			.split(";")
			.reduce((caller, name) => caller.callees.get(name) ?? newFrame(name, caller), root);

		leaf.ownValue += amount(row, scale.valueKey);
		for (let frame: Frame | null = leaf; frame; frame = frame.caller) {
			frame.weight += amount(row, scale.weightKey);
			frame.value += amount(row, scale.valueKey);
		}
	}
	return root;
}

class Flame {
	readonly element = el("div", "flame");
	private boxes = new Map<Frame, HTMLElement>();

	constructor(
		private readonly root: Frame,
		private readonly scale: Scale,
		private readonly picker: Picker,
	) {
		this.draw(root);
	}

	private addBox(frame: Frame, left: number, width: number): HTMLElement {
		const box = button({ class: "frame clipped", "aria-label": frame.name }, () =>
			this.zoom(frame),
		);
		const share = formatPercent(percentOf(frame.weight, this.root.weight));
		const facts = [
			{ label: "Total", value: `${this.scale.format(frame.value)} (${share})` },
			{ label: "Self", value: this.scale.format(frame.ownValue) },
		];

		if (width >= 3) fill(box, frame.name, width >= 20 && el("span", "", share));
		box.style.left = `${left}%`;
		box.style.width = `${width}%`;
		box.style.top = `${frame.depth * ROW_PX}px`;
		if (frame.caller) box.style.backgroundColor = colourOf(frame.name);
		else box.classList.add("root");
		this.picker.bind(
			box,
			frame.name,
			facts,
			frame.caller ? { kind: "function", name: frame.name } : undefined,
		);
		this.boxes.set(frame, box);
		return box;
	}

	private addSubtree(frame: Frame, left: number, whole: number): void {
		let next = left;

		this.addBox(frame, left, percentOf(frame.weight, whole));
		for (const callee of [...frame.callees.values()].sort((a, b) => b.weight - a.weight)) {
			const width = percentOf(callee.weight, whole);

			if (width < NARROWEST_PERCENT) break;
			this.addSubtree(callee, next, whole);
			next += width;
		}
	}

	/** `focus` gets the whole width. */
	private draw(focus: Frame): void {
		let depth = 0;

		this.boxes = new Map();
		for (let frame = focus.caller; frame; frame = frame.caller)
			this.addBox(frame, 0, 100).classList.add("above");
		this.addSubtree(focus, 0, focus.weight);
		this.element.replaceChildren();
		for (const [frame, box] of this.boxes) {
			depth = Math.max(depth, frame.depth);
			this.element.append(box);
		}
		this.element.style.height = `${(depth + 1) * ROW_PX}px`;
	}

	private zoom(focus: Frame): void {
		this.draw(focus);
		this.boxes.get(focus)?.focus();
		this.picker.refresh();
	}
}

function flameChart(
	name: string,
	what: string,
	rows: TableRow[],
	notes: string[],
	scale: Scale,
): Chart {
	return {
		name,
		caption: `${what}. Click to zoom in, and on “all” to zoom out`,
		notes,
		draw: (picker) => new Flame(buildTree(rows, scale), scale, picker).element,
	};
}

export function flameTab(report: Report): Tab {
	const stacks = tableOf(report, "stacks");
	const paths = tableOf(report, "paths");
	const isFlat = !stacks.rows.some((row) => text(row, "stack").includes(";"));
	const notes = isFlat
		? ["the samples have no callers; pfmon record -g records them", ...stacks.notes]
		: stacks.notes;
	const charts = [...groupBy(stacks.rows, (row) => text(row, "event"))].map(([event, rows]) =>
		flameChart(event, `Samples of ${event}`, rows, notes, SAMPLED),
	);

	if (paths.rows.length > 0)
		charts.unshift(flameChart("Calls", "Traced calls", paths.rows, paths.notes, TRACED));
	return {
		name: "Flame",
		charts,
		absence: {
			title: "No call stacks were recorded",
			advice: "Sample with callers, or trace every call with --calls.",
			option: "pfmon record --sample -g",
		},
	};
}
