// SPDX-License-Identifier: MIT
// What the views' tables say about a selection. Nothing is added up here.

import type { Cell, Column, Report, TableRow } from "../data";
import type { Count, Fact, Selection, SelectionKind } from "../selection";
import { formatBytes, formatCount, formatPercent, formatTime } from "../units";

export interface Totals {
	title: string;
	facts: Fact[];
	counts: Count[];
}

/** The time that one thread or rank spent in the selection. */
export interface Share {
	label: string;
	ns: number;
	link: Selection;
}

interface Lookup {
	kinds: SelectionKind[];
	table: string;
	key: string; // the column that holds the selection's name, tid, rank or sender
}

const CODE: SelectionKind[] = ["function", "sample"];

const TOTALS: (Lookup & { title: string })[] = [
	{ kinds: ["region"], table: "regions", key: "region", title: "In the whole run" },
	{ kinds: ["mark"], table: "marks", key: "mark", title: "In the whole run" },
	{ kinds: CODE, table: "functions", key: "function", title: "In the whole run" },
	{ kinds: CODE, table: "profile", key: "function", title: "Samples" },
	{ kinds: CODE, table: "heap", key: "function", title: "Heap" },
	{ kinds: ["call"], table: "mpi:function", key: "function", title: "In the whole run" },
	{ kinds: ["message"], table: "messages", key: "from", title: "Between these ranks" },
	{ kinds: ["memory"], table: "mem", key: "region", title: "Accesses" },
	{ kinds: ["thread", "wait"], table: "sync", key: "tid", title: "All of the thread's waits" },
	{ kinds: ["thread"], table: "profile:thread", key: "tid", title: "Samples" },
	{ kinds: ["rank"], table: "imbalance", key: "rank", title: "In the whole run" },
];

const SHARES: Lookup[] = [
	{ kinds: ["region"], table: "regions:thread", key: "region" },
	{ kinds: CODE, table: "functions:thread", key: "function" },
	{ kinds: ["call"], table: "mpi", key: "function" },
];

/** They say whose a row is, and the sidebar has said so already. */
const IDENTITY = ["rank", "pid", "tid", "thread", "host", "to"];

function matches(row: TableRow, key: string, { name, tid, rank, peerRank }: Selection): boolean {
	if (key === "tid") return row.tid === tid && (rank === undefined || row.rank === rank);
	if (key === "rank") return row.rank === rank;
	if (key === "from") return row.from === rank && row.to === peerRank;
	return row[key] === name;
}

function rowsOf(report: Report, selection: Selection, { kinds, table, key }: Lookup): TableRow[] {
	const rows = kinds.includes(selection.kind) ? report.tables[table]?.rows : undefined;

	return (rows ?? []).filter((row) => matches(row, key, selection));
}

function formatCell(cell: NonNullable<Cell>, column: Column): string {
	if (typeof cell === "string" || column.type === "id") return String(cell);
	if (column.type === "ns") return formatTime(cell);
	if (column.type === "percent") return formatPercent(cell);
	if (column.type === "real") return String(Number(cell.toPrecision(4)));
	return /(^|_)bytes$/.test(column.key) ? formatBytes(cell) : formatCount(cell);
}

/** An event's column has a status beside it. That of its own share follows, as EVENT_self. */
function countIn(report: Report, row: TableRow, { key, heading }: Column): Count {
	const isSelf = heading === "Self";
	const event = isSelf ? key.replace(/_self_*$/, "") : String(heading);
	const value = row[key];

	return {
		event: isSelf ? `${event}, self` : event,
		value: typeof value === "number" ? value : null,
		unit: report.run.totals.find((total) => total.event === event)?.unit,
		status: String(row[`${key}_status`]),
		detail: String(row[`${key}_reason`] ?? ""),
	};
}

function describeRow(report: Report, row: TableRow, lookup: Lookup, title: string): Totals {
	const hidden = [...IDENTITY, lookup.key];
	const totals: Totals = {
		title: row.event ? `${title} · ${row.event}` : title,
		facts: [],
		counts: [],
	};

	for (const column of report.tables[lookup.table]?.columns ?? []) {
		const { key, heading } = column;
		const cell = row[key] ?? null;

		if (heading === null || hidden.includes(key) || key.endsWith("_status")) continue;
		if (row[`${key}_status`]) totals.counts.push(countIn(report, row, column));
		else if (cell !== null) totals.facts.push({ label: heading, value: formatCell(cell, column) });
	}
	return totals;
}

export function totalsOf(report: Report, selection: Selection): Totals[] {
	return TOTALS.flatMap((lookup) =>
		rowsOf(report, selection, lookup).map((row) => describeRow(report, row, lookup, lookup.title)),
	);
}

function shareOf({ timeline }: Report, row: TableRow): Share {
	const ns = Number(row.total_ns);
	const rank = typeof row.rank === "number" ? row.rank : undefined;
	const { tid } = row;

	if (typeof tid !== "number")
		return { label: `rank ${rank}`, ns, link: { kind: "rank", name: `rank ${rank}`, rank } };

	const lane = timeline.lanes.find((each) => each.tid === tid && each.rank === row.rank);
	const name = `${lane?.name || "thread"} ${tid}`;

	return {
		label: rank === undefined ? name : `rank ${rank}, ${tid}`,
		ns,
		link: { kind: "thread", name, tid, rank },
	};
}

/** The longest first. */
export function sharesOf(report: Report, selection: Selection): Share[] {
	const rows = SHARES.flatMap((lookup) => rowsOf(report, selection, lookup));

	return rows.map((row) => shareOf(report, row)).sort((a, b) => b.ns - a.ns);
}
