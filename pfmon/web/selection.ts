// SPDX-License-Identifier: MIT
// What the reader has chosen. Panels speak to each other through this, and in no other way.

export type SelectionKind =
	| "function"
	| "region"
	| "call" // of MPI
	| "wait"
	| "message"
	| "mark"
	| "sample"
	| "thread"
	| "rank"
	| "memory"
	| "data";

export interface Place {
	file: string;
	line: number;
}

/** In nanoseconds, on the timeline's clock. */
export interface Span {
	begin: number;
	end: number;
}

/** A line of the sidebar. With a link, a click on it selects that. */
export interface Fact {
	label: string;
	value: string;
	link?: Selection;
}

export interface Count {
	event: string;
	value: number | null;
	/** As the JSON views spell it. */
	status: string;
	unit?: string;
	/** Why it is not exact. */
	detail?: string;
}

/** Whoever selects says all that it knows. Each panel then shows what it can. */
export interface Selection {
	kind: SelectionKind;
	/** As the tables spell it. Panels match by this, and the sidebar adds the tables' totals. */
	name: string;
	tid?: number;
	rank?: number;
	/** The other end: the thread that ended a wait, or the rank that received. */
	peerTid?: number;
	peerRank?: number;
	/** One occurrence. Without it, the selection stands for all that have its name. */
	span?: Span;
	/** Without it, the source is found by name. */
	place?: Place;
	/** Or else that of a SliceDetail. */
	site?: number;
	facts?: Fact[];
	counts?: Count[];
}

/** `origin` names who selected, so that a panel need not scroll to what was clicked in it. */
export type Listener = (selection: Selection | null, origin: string) => void;

export class SelectionStore {
	private readonly history: (Selection | null)[] = [null];
	private position = 0;
	private readonly listeners: Listener[] = [];

	get current(): Selection | null {
		return this.history[this.position];
	}

	select(selection: Selection | null, origin: string): void {
		if (selection !== this.current) this.history.splice(++this.position, Infinity, selection);
		this.announce(origin);
	}

	canStep(direction: -1 | 1): boolean {
		return this.position + direction in this.history;
	}

	/** Back to an earlier selection, or forward again. */
	step(direction: -1 | 1): void {
		if (!this.canStep(direction)) return;
		this.position += direction;
		this.announce("history");
	}

	/** Calls `listener` at once too, since a tab may be built after the choice was made. */
	subscribe(listener: Listener): void {
		this.listeners.push(listener);
		listener(this.current, "");
	}

	private announce(origin: string): void {
		for (const listener of this.listeners) listener(this.current, origin);
	}
}
