// SPDX-License-Identifier: MIT
// Outlines the selected occurrence, and shows who ended it if it is a wait.

import type { Row } from "../data";
import type { Span } from "../selection";
import { drawArrow } from "./arrows";
import { anchorOf, type Band, type LaneBox } from "./layout";
import { isOn, type Scene } from "./scene";
import { firstFrom, type Spans } from "./spans";
import type { Surface } from "./surface";

export interface Occurrence {
	box: LaneBox;
	band: Band;
	span: Span;
	/** Null for a mark or a sample. */
	row: Row | null;
	index: number;
}

function indexOf(spans: Spans, span: Span, isNamed: (label: number) => boolean): number {
	for (let i = firstFrom(spans.begin, spans.length, span.begin); spans.begin[i] === span.begin; i++)
		if (spans.end[i] === span.end && isNamed(spans.label[i])) return i;
	return -1;
}

function contentsOf(band: Band): (Row | Spans)[] {
	if (band.kind === "counter") return [];
	if (band.kind === "slices") return band.row ? [band.row, ...band.waits] : band.waits;
	return [band.kind === "off-cpu" ? band.row : band.spans];
}

/** Where the selection is, if it is one occurrence on a level that is shown. */
export function locate({ selection, layout, timeline }: Scene): Occurrence | null {
	const span = selection?.span;

	if (!span) return null;
	for (const box of layout.boxes.filter(({ lane }) => isOn(selection, lane)))
		for (const band of box.bands) {
			if (band.kind === "counter" && selection.kind === "thread")
				if (band.counter.event === selection.counts?.[0]?.event)
					return { box, band, span, row: null, index: 0 };
			for (const spans of contentsOf(band)) {
				const index = indexOf(spans, span, (id) => timeline.labels[id].name === selection.name);

				if (index >= 0) return { box, band, span, index, row: "detail" in spans ? spans : null };
			}
		}
	return null;
}

export function drawOutline({ context }: Surface, scene: Scene): void {
	const found = locate(scene);

	if (!found) return;

	const { view, scroll, palette, layout } = scene;
	const { band, span, row, index } = found;
	const [left, right] = [span.begin, span.end].map((time) => Math.round(view.clampedXOf(time)));
	const margin = right - left < 4 ? 4 : 0;
	const top = band.top - scroll;
	const wait = row?.detail(index).wait;

	context.fillStyle = context.strokeStyle = palette.text;
	context.lineWidth = 2;
	context.strokeRect(left - margin, top, right - left + 2 * margin, band.height - 1);
	if (wait && wait.waker !== null) {
		const time = wait.wokenAt ?? span.end;
		const x = view.xOf(time);
		const y0 = anchorOf(layout.boxes[wait.waker], time - 0.5) - scroll;

		context.lineWidth = 1.5;
		context.setLineDash([4, 3]);
		drawArrow(
			context,
			{ x0: x, y0, x1: view.xOf(span.end), y1: y0 < top ? top : top + band.height },
			8,
		);
		context.setLineDash([]);
		context.beginPath();
		context.arc(x, y0, 3, 0, 2 * Math.PI);
		context.fill();
	}
	context.lineWidth = 1;
}
