// SPDX-License-Identifier: MIT
// Stacks the lanes, and the bands in each.

import type { Counter, Lane, Row } from "../data";
import { firstFrom, partOf, type Spans, spansOf } from "./spans";

const MIN_ROW = 15;
const MAX_ROW = 28;
const PADDING = 3;
const MAX_PADDING = 16;
const HEIGHTS = { "off-cpu": 4, samples: 9, marks: 14, counter: 26 };

type Content =
	/** Without a row it stands for the thread's life, on which the waits then lie. */
	| { kind: "slices"; row: Row | null; waits: Row[] }
	| { kind: "off-cpu"; row: Row }
	| { kind: "samples" | "marks"; spans: Spans }
	| { kind: "counter"; counter: Counter };

export type Band = Content & { top: number; height: number };

export interface LaneBox {
	lane: Lane;
	top: number;
	height: number;
	bands: Band[];
	/** How many levels of slices are shown. */
	levels: number;
	opensRank: boolean;
}

export interface Layout {
	boxes: LaneBox[];
	height: number;
}

export interface Shape {
	levels: number;
	/** The lanes that show more or fewer levels than the rest. */
	exceptions: Map<Lane, number>;
	showsCounters: boolean;
}

/** Puts each wait below the slices that it is in, or on the last level if that is one of them. */
function nestWaits(lane: Lane, levels: number): Row[][] {
	const nested: Row[][] = Array.from({ length: Math.max(1, levels) }, () => []);

	for (const waits of lane.waits) {
		const indices: number[][] = nested.map(() => []);

		for (let i = 0; i < waits.length; i++) {
			const middle = (waits.begin[i] + waits.end[i]) / 2;
			let depth = 0;

			for (; depth < levels - 1; depth++) {
				const row = lane.slices[depth];

				if (!(row.begin[firstFrom(row.end, row.length, middle)] <= middle)) break;
			}
			indices[depth].push(i);
		}
		indices.forEach((some, depth) => {
			if (some.length) nested[depth].push(partOf(waits, some));
		});
	}
	return nested;
}

const nestings = new WeakMap<Lane, Content[]>();

function sliceContents(lane: Lane, levels: number): Content[] {
	const known = nestings.get(lane);

	if (known?.length === Math.max(1, levels)) return known;

	const contents = nestWaits(lane, levels).map(
		(waits, depth): Content => ({ kind: "slices", row: lane.slices[depth] ?? null, waits }),
	);

	nestings.set(lane, contents);
	return contents;
}

/** A lane of nothing but samples gives them its main band. */
function isOnlySampled(lane: Lane): boolean {
	return lane.samples.length > 0 && !lane.slices.length && !lane.waits.length;
}

function trimmings(lane: Lane, shape: Shape): Exclude<Content, { kind: "slices" }>[] {
	const all: ReturnType<typeof trimmings> = lane.offCpu.map((row) => ({ kind: "off-cpu", row }));

	if (lane.samples.length && !isOnlySampled(lane))
		all.push({ kind: "samples", spans: spansOf(lane.samples) });
	if (lane.marks.length) all.push({ kind: "marks", spans: spansOf(lane.marks) });
	if (shape.showsCounters)
		for (const counter of lane.counters) all.push({ kind: "counter", counter });
	return all;
}

function levelsOf(lane: Lane, shape: Shape): number {
	return Math.min(lane.slices.length, shape.exceptions.get(lane) ?? shape.levels);
}

function heightOf(lanes: Lane[], shape: Shape, rowHeight: number): number {
	let height = 0;

	for (const lane of lanes) {
		height += Math.max(1, levelsOf(lane, shape)) * rowHeight + 2 * PADDING;
		for (const { kind } of trimmings(lane, shape)) height += HEIGHTS[kind];
	}
	return height;
}

/** The height of a row at which the lanes would just fill `room`. */
function fillingRow(lanes: Lane[], shape: Shape, room: number): number {
	const fixed = heightOf(lanes, shape, 0);

	return Math.floor((room - fixed) / (heightOf(lanes, shape, 1) - fixed));
}

export function deepest(lanes: Lane[]): number {
	return lanes.reduce((most, lane) => Math.max(most, lane.slices.length), 1);
}

/** As many levels as fit into `room`, though at least two; and the counters if they fit too. */
export function shapeFor(lanes: Lane[], room: number): Shape {
	const most = deepest(lanes);
	const shape = { levels: Math.min(2, most), exceptions: new Map(), showsCounters: false };
	const fits = (change: Partial<Shape>) =>
		fillingRow(lanes, { ...shape, ...change }, room) >= MIN_ROW;

	while (shape.levels < most && fits({ levels: shape.levels + 1 })) shape.levels++;
	shape.showsCounters = fits({ showsCounters: true });
	return shape;
}

export function layOut(lanes: Lane[], shape: Shape, room: number): Layout {
	const rowHeight = Math.max(MIN_ROW, Math.min(MAX_ROW, fillingRow(lanes, shape, room)));
	const spare = room - heightOf(lanes, shape, rowHeight);
	const padding = Math.min(
		MAX_PADDING,
		PADDING + Math.max(0, Math.floor(spare / lanes.length / 2)),
	);
	let y = 0;

	const place = (content: Content, height: number): Band => {
		y += height;
		return { ...content, top: y - height, height };
	};
	const boxes = lanes.map((lane, index): LaneBox => {
		const top = y;
		const levels = levelsOf(lane, shape);
		const main: Content[] = isOnlySampled(lane)
			? [{ kind: "samples", spans: spansOf(lane.samples) }]
			: sliceContents(lane, levels);

		y += padding;

		const bands = [
			...main.map((content) => place(content, rowHeight)),
			...trimmings(lane, shape).map((content) => place(content, HEIGHTS[content.kind])),
		];
		const opensRank = lane.rank !== null && lane.rank !== lanes[index - 1]?.rank;

		y += padding;
		return { lane, top, height: y - top, bands, levels, opensRank };
	});

	return { boxes, height: y };
}

export function between<T extends { top: number; height: number }>(
	all: T[],
	top: number,
	bottom: number,
): T[] {
	return all.filter((one) => one.top <= bottom && one.top + one.height > top);
}

/** Where arrows meet a lane at `time`: in the innermost slice that is shown there. */
export function anchorOf(box: LaneBox, time: number): number {
	let inner = box.bands[0];

	for (const band of box.bands) {
		const row = band.kind === "slices" && band.row;

		if (!row || !(row.begin[firstFrom(row.end, row.length, time)] <= time)) break;
		inner = band;
	}
	return inner.top + inner.height / 2;
}
