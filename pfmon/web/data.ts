// SPDX-License-Identifier: MIT
// What pfmon/export/html/ puts into a page, as decode.ts hands it to the panels.
// Times are in ns since the recording began.  Every text is the user's, and is never markup.

import type { Listings } from "./listings";

export type Status = "exact" | "estimated" | "partial" | "unavailable";

export interface Count {
	event: string;
	unit: string; // "" if it has none
	value: number | null; // null if it is unavailable
	status: Status;
	detail: string; // why it is not exact, or ""
}

export interface Run {
	command: string; // quoted for a shell, or ""
	path: string; // of the recording
	host: string;
	cpu: string;
	kernel: string;
	writer: string; // the version of pfmon that recorded it
	dateMs: number; // since 1970, or 0
	nrCpus: number;
	nrRanks: number; // 0 outside MPI
	elapsed: number;
	exitStatus: number | null;
	signal: number | null;
	integrity: "complete" | "incomplete" | "damaged";
	isFiltered: boolean;
	notes: string[]; // faults, losses and thinning: all must be shown
	totals: Count[];
}

export type Cell = string | number | null;
export type TableRow = Record<string, Cell>;

export interface Column {
	key: string;
	heading: string | null; // null if only programs need it
	type: "text" | "count" | "id" | "ns" | "percent" | "real";
}

export interface Table {
	columns: Column[];
	rows: TableRow[]; // those of --format=json
	notes: string[]; // without rows, they name the option that would record some
}

export type Kind = "region" | "call" | "mpi" | "wait" | "off-cpu" | "mark" | "sample";

// What slices and instants are called.  There is one for each kind and name.
export interface Label {
	kind: Kind;
	name: string;
}

export interface Wait {
	object: string; // what was waited for
	waker: number | null; // the lane of the thread that ended it
	wakerTid: number | null;
	wakerRunning: string | null; // the function or region that it was in
	wokenAt: number | null;
}

export interface MpiCall {
	sent: number; // bytes
	received: number;
	communicator: string;
	root: number | null;
}

export interface SliceDetail {
	merged: number; // above 1 if thinning made one slice of so many; the label is the dominant one
	isUnfinished: boolean;
	counts: Count[];
	instance: string | null; // the object that a call ran on
	caller: string | null; // the function that waited, or called MPI
	site: number | null; // where it did so: the index of a struct location
	wait: Wait | null;
	mpi: MpiCall | null;
}

// Slices that do not overlap, in the order of time.
export interface Row {
	length: number;
	begin: Float64Array;
	end: Float64Array;
	label: Uint32Array; // indices of Timeline.labels
	detail(index: number): SliceDetail; // for a click or a tooltip, not for every frame
}

// In the order of time.
export interface Instants {
	length: number;
	time: Float64Array;
	label: Uint32Array;
	value: Float64Array; // a mark's value, or a sample's CPU
}

// Steps that do not overlap.  The rate in one is value / (end - begin).
export interface Counter {
	event: string;
	unit: string;
	status: Status; // the worst of any step
	length: number;
	begin: Float64Array;
	end: Float64Array;
	value: Float64Array;
}

// A thread.  In each list of rows, the first is the outermost; any list may be empty.
export interface Lane {
	name: string; // or ""
	pid: number;
	tid: number;
	rank: number | null;
	begin: number; // of the thread, if the kernel told it; or else of the first thing in it
	end: number;
	slices: Row[]; // regions, calls and MPI calls, nested together
	waits: Row[]; // seldom more than one
	offCpu: Row[]; // likewise
	marks: Instants;
	samples: Instants;
	counters: Counter[];
}

// In the order of their sending.
export interface Messages {
	length: number;
	from: Uint32Array; // indices of Timeline.lanes
	to: Uint32Array;
	sent: Float64Array;
	received: Float64Array;
	bytes: Float64Array;
	tag: Float64Array;
}

export interface Timeline {
	begin: number;
	end: number; // above begin
	labels: Label[];
	lanes: Lane[]; // by rank, then pid, then tid; none if there is nothing to draw
	messages: Messages;
	nrSlices: number; // before any thinning
	thinning: string | null; // says what was thinned; it is among Run.notes too
}

export interface Report {
	run: Run;
	// By "VIEW" or "VIEW:BY", as in --view and --by.  export/html/tables.c lists them.
	tables: Record<string, Table | undefined>;
	timeline: Timeline;
	listings: Listings;
}
