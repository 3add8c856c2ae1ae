// SPDX-License-Identifier: MIT
// Finds slices, waits, marks and samples by name, and steps through them in the order of time.

import type { Label, Lane, Row, Timeline } from "../data";
import type { Selection } from "../selection";
import { describeInstant, describeSlice, SELECTION_KINDS } from "./describe";
import { firstFrom, type Spans, spansOf } from "./spans";

interface Source {
	lane: Lane;
	/** How many levels must be shown for it to be seen. */
	levels: number;
	spans: Spans;
	describe(index: number): Selection;
}

export interface Match {
	lane: Lane;
	levels: number;
	selection: Selection;
}

/** Matches are ordered by these, in turn. */
interface Position {
	time: number;
	source: number;
	index: number;
}

function compare(a: Position, b: Position): number {
	return a.time - b.time || a.source - b.source || a.index - b.index;
}

function sourcesOf(timeline: Timeline, lane: Lane): Source[] {
	const ofRow = (row: Row, levels: number): Source => ({
		lane,
		levels,
		spans: row,
		describe: (index) => describeSlice(timeline, lane, row, index),
	});
	const ofInstants = (of: "marks" | "samples"): Source => ({
		lane,
		levels: 0,
		spans: spansOf(lane[of]),
		describe: (index) => describeInstant(timeline, lane, of, index),
	});

	return [
		...lane.slices.map((row, depth) => ofRow(row, depth + 1)),
		...[...lane.waits, ...lane.offCpu].map((row) => ofRow(row, 0)),
		ofInstants("marks"),
		ofInstants("samples"),
	];
}

/** The labels that a selection of all occurrences stands for, or null if there are none. */
export function labelsOf(labels: Label[], selection: Selection | null): Uint8Array | null {
	if (!selection || selection.span) return null;

	const family = (kind: string) => (kind === "sample" || kind === "call" ? "function" : kind);
	const lit = Uint8Array.from(labels, ({ kind, name }) =>
		Number(name === selection.name && family(SELECTION_KINDS[kind]) === family(selection.kind)),
	);

	return lit.includes(1) ? lit : null;
}

export class Search {
	/** By label; null while nothing is looked for. */
	lit: Uint8Array | null = null;
	total = 0;
	/** Of the current match, from 1; or 0. */
	ordinal = 0;
	private readonly sources: Source[];
	private current: Position | null = null;

	constructor(private readonly timeline: Timeline) {
		this.sources = timeline.lanes.flatMap((lane) => sourcesOf(timeline, lane));
	}

	/** `query` is any part of a name, in either case. */
	lookFor(query: string): void {
		const part = query.trim().toLowerCase();
		const matches = ({ name }: Label) => Number(name.toLowerCase().includes(part));

		this.lit = part ? Uint8Array.from(this.timeline.labels, matches) : null;
		this.current = null;
		this.ordinal = this.total = 0;
		if (!this.lit) return;
		for (const { spans } of this.sources)
			for (let i = 0; i < spans.length; i++) this.total += this.lit[spans.label[i]];
	}

	/** Goes round at either end. */
	step(direction: 1 | -1): Match | null {
		const outside = { time: -direction * Infinity, source: 0, index: 0 };
		const next = this.current && this.beyond(this.current, direction);

		this.current = next ?? this.beyond(outside, direction);
		if (!this.current) return null;
		if (next) this.ordinal += direction;
		else this.ordinal = direction > 0 ? 1 : this.total;

		const { lane, levels, describe } = this.sources[this.current.source];

		return { lane, levels, selection: describe(this.current.index) };
	}

	private beyond(from: Position, direction: 1 | -1): Position | null {
		let best: Position | null = null;

		for (const [source, { spans }] of this.sources.entries()) {
			const { length, begin, label } = spans;
			let index =
				direction > 0
					? firstFrom(begin, length, from.time)
					: firstFrom(begin, length, from.time + 1) - 1;

			for (; index >= 0 && index < length; index += direction) {
				if (!this.lit?.[label[index]]) continue;

				const here = { time: begin[index], source, index };

				if (direction * compare(here, from) <= 0) continue;
				if (!best || direction * compare(here, best) < 0) best = here;
				break;
			}
		}
		return best;
	}
}
