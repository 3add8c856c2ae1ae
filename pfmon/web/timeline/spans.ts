// SPDX-License-Identifier: MIT
// Columns of things that do not overlap, in the order of time.

import type { Instants, Row } from "../data";

export interface Intervals {
	length: number;
	begin: Float64Array;
	end: Float64Array;
}

export interface Spans extends Intervals {
	label: Uint32Array;
}

/** The index of the first value that is at least `limit`, or else `length`. */
export function firstFrom(sorted: Float64Array, length: number, limit: number): number {
	let low = 0;

	for (let high = length; low < high; ) {
		const middle = (low + high) >>> 1;

		if (sorted[middle] < limit) low = middle + 1;
		else high = middle;
	}
	return low;
}

/** The index of what lies at `time`, or else of the nearest within `reach`, or else -1. */
export function nearest(spans: Intervals, time: number, reach: number): number {
	const next = firstFrom(spans.end, spans.length, time);
	const ahead = next < spans.length ? spans.begin[next] - time : Infinity;
	const behind = next > 0 ? time - spans.end[next - 1] : Infinity;

	if (Math.min(ahead, behind) > reach) return -1;
	return ahead <= behind ? next : next - 1;
}

export function spansOf({ length, time, label }: Instants): Spans {
	return { length, begin: time, end: time, label };
}

/** The slices of `row` that have these ascending indices. */
export function partOf(row: Row, indices: number[]): Row {
	const { length } = indices;

	if (length === row.length) return row;

	const begin = new Float64Array(length);
	const end = new Float64Array(length);
	const label = new Uint32Array(length);

	indices.forEach((from, to) => {
		begin[to] = row.begin[from];
		end[to] = row.end[from];
		label[to] = row.label[from];
	});
	return { length, begin, end, label, detail: (index) => row.detail(indices[index]) };
}
