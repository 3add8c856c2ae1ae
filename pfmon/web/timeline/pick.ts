// SPDX-License-Identifier: MIT
// Finds what is under the pointer.

import type { Lane, Row } from "../data";
import type { Selection } from "../selection";
import { describeInstant, describeSlice, describeStep, describeThread } from "./describe";
import { type Band, between } from "./layout";
import type { Scene } from "./scene";
import { nearest } from "./spans";

const SLICE_REACH = 2;
const INSTANT_REACH = 5;

/** A direct hit on any of `rows` goes before a near miss. */
function pickSlice(
	{ timeline, view }: Scene,
	lane: Lane,
	rows: Row[],
	time: number,
): Selection | null {
	for (const reach of [0, SLICE_REACH * view.nsPerPixel])
		for (const row of rows) {
			const index = nearest(row, time, reach);

			if (index >= 0) return describeSlice(timeline, lane, row, index);
		}
	return null;
}

function pickIn(scene: Scene, lane: Lane, band: Band, time: number): Selection | null {
	if (band.kind === "off-cpu") return pickSlice(scene, lane, [band.row], time);
	if (band.kind === "slices") {
		const isAlive = !band.row && time >= lane.begin && time <= lane.end;
		const slice = pickSlice(scene, lane, band.row ? [...band.waits, band.row] : band.waits, time);

		return slice ?? (isAlive ? describeThread(lane) : null);
	}

	const spans = band.kind === "counter" ? band.counter : band.spans;
	const index = nearest(spans, time, INSTANT_REACH * scene.view.nsPerPixel);

	if (index < 0) return null;
	if (band.kind === "counter") return describeStep(lane, band.counter, index);
	return describeInstant(scene.timeline, lane, band.kind, index);
}

/** `y` is from the top of the first lane. */
export function pick(scene: Scene, x: number, y: number): Selection | null {
	const [box] = between(scene.layout.boxes, y, y);
	const [band] = box ? between(box.bands, y, y) : [];

	return band ? pickIn(scene, box.lane, band, scene.view.timeAt(x)) : null;
}
