// SPDX-License-Identifier: MIT
// Reduces what is in view to one value for each column of pixels.  A frame's time goes here.

import { firstFrom, type Intervals, type Spans } from "./spans";
import type { Viewport } from "./viewport";

/** A slice of so many pixels is told apart from its neighbours. */
const WIDE = 5;
/** Gives an instant a vote. */
const MIN_WEIGHT = 1e-9;
const FAVOUR = 1e12;

export interface Strip {
	/** The label that takes most of a column's time, or -1. */
	label: Int32Array;
	/** How much of the column any slice takes, from 0 to 1. */
	cover: Float32Array;
	/** The indices of the wide slices. */
	wide: number[];
}

export class Shader {
	private readonly weight: Float64Array;
	/** A label's weight holds only for the ballot that is noted here, so nothing is ever cleared. */
	private readonly votedIn: Float64Array;
	private ballot = 0;

	constructor(nrLabels: number) {
		this.weight = new Float64Array(nrLabels);
		this.votedIn = new Float64Array(nrLabels);
	}

	/** A `favoured` label wins every column that it is in: what is looked for must be seen. */
	shade(spans: Spans, view: Viewport, favoured: Uint8Array | null): Strip {
		const { length, begin, end, label } = spans;
		const weight = this.weight;
		const votedIn = this.votedIn;
		const { width, begin: origin } = view;
		const scale = 1 / view.nsPerPixel;
		const strip: Strip = {
			label: new Int32Array(width).fill(-1),
			cover: new Float32Array(width),
			wide: [],
		};
		let i = firstFrom(end, length, origin);

		for (let x = 0; i < length; x++) {
			x = Math.max(x, Math.floor((begin[i] - origin) * scale));
			if (x >= width) break;

			const ballot = ++this.ballot;
			let [winner, most, cover] = [-1, 0, 0];
			let right = 0;

			for (; i < length; i++) {
				const left = (begin[i] - origin) * scale;

				if (left >= x + 1) break;
				right = (end[i] - origin) * scale;

				const id = label[i];
				const share = (right < x + 1 ? right : x + 1) - (left > x ? left : x);
				const vote = (share + MIN_WEIGHT) * (favoured?.[id] ? FAVOUR : 1);
				const votes = votedIn[id] === ballot ? weight[id] + vote : vote;

				weight[id] = votes;
				votedIn[id] = ballot;
				cover += share;
				if (votes > most) {
					most = votes;
					winner = id;
				}
				if (right > x + 1) {
					if (right - left >= WIDE && strip.wide[strip.wide.length - 1] !== i) strip.wide.push(i);
					break;
				}
			}
			strip.label[x] = winner;
			strip.cover[x] = Math.min(1, cover);

			const last = Math.min(width, Math.ceil(right) - 1);

			if (last > x + 1) {
				strip.label.fill(label[i], x + 1, last);
				strip.cover.fill(1, x + 1, last);
				x = last - 1;
			}
		}
		return strip;
	}
}

/** For each column, the mean of how many intervals are open; or with `values`, of their rates. */
export function density(all: Intervals[], view: Viewport, values?: Float64Array): Float64Array {
	const { width, begin: origin, end: limit } = view;
	const scale = 1 / view.nsPerPixel;
	const steps = new Float64Array(width + 2);

	for (const { length, begin, end } of all)
		for (let i = firstFrom(end, length, origin); i < length && begin[i] < limit; i++) {
			if (end[i] === begin[i]) continue;

			const height = values ? values[i] / (end[i] - begin[i]) || 0 : 1;
			const left = Math.max(0, (begin[i] - origin) * scale);
			const right = Math.min(width, (end[i] - origin) * scale);
			const first = left | 0;
			const last = right | 0;

			steps[first] += height * (first + 1 - left);
			steps[first + 1] += height * (left - first);
			steps[last] -= height * (last + 1 - right);
			steps[last + 1] -= height * (right - last);
		}
	for (let x = 1; x < width; x++) steps[x] += steps[x - 1];
	return steps.subarray(0, width);
}
