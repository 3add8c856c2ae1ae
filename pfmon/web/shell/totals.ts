// SPDX-License-Identifier: MIT
// What the views' tables say about a selection. Nothing is added up here.

import type { Cell, Column, Report, Table, TableRow } from "../data";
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
	key: string; // the column that holds the selection's name, tid or rank
}

const CODE: SelectionKind[] = ["function", "sample"];

const TOTALS: (Lookup & { title: string })[] = [
	{ kinds: ["region"], table: "regions", key: "region", title: "In the whole run" },
	{ kinds: ["mark"], table: "marks", key: "mark", title: "In the whole run" },
	{ kinds: CODE, table: "functions", key: "function", title: "In the whole run" },
	{ kinds: CODE, table: "profile", key: "function", title: "Samples" },
	{ kinds: CODE, table: "heap", key: "function", title: "Heap" },
	{ kinds: ["call"], table: "mpi:function", key: "function", title: "In the whole run" },
	{ kinds: ["memory"], table: "mem", key: "region", title: "Accesses" },
	{ kinds: ["thread"], table: "sync", key: "tid", title: "Waiting" },
	{ kinds: ["thread"], table: "profile:thread", key: "tid", title: "Samples" },
	{ kinds: ["rank"], table: "imbalance", key: "rank", title: "In the whole run" },
];

const SHARES: Lookup[] = [
	{ kinds: ["region"], table: "regions:thread", key: "region" },
	{ kinds: CODE, table: "functions:thread", key: "function" },
	{ kinds: ["call"], table: "mpi", key: "function" },
];

/** They say whose a row is, and the sidebar has said so already. */
const IDENTITY = ["rank", "pid", "tid", "thread", "host"];

function rowsOf(report: Report, selection: Selection, { kinds, table, key }: Lookup): TableRow[] {
	const wanted = key === "tid" || key === "rank" ? selection[key] : selection.name;
	const isOfRank = (row: TableRow) => key !== "tid" || (row.rank ?? undefined) === selection.rank;

	if (!kinds.includes(selection.kind)) return [];
	return (report.tables[table]?.rows ?? []).filter(
		(row) => row[key] === wanted && (selection.rank === undefined || isOfRank(row)),
	);
}

function formatCell(cell: NonNullable<Cell>, column: Column): string {
	if (typeof cell === "string" || column.type === "id") return String(cell);
	if (column.type === "ns") return formatTime(cell);
	if (column.type === "percent") return formatPercent(cell);
	if (column.type === "real") return String(Number(cell.toPrecision(4)));
	return /(^|_)bytes$/.test(column.key) ? formatBytes(cell) : formatCount(cell);
}

function describeRow(table: Table, row: TableRow, title: string, ownKey: string): Totals {
	const totals: Totals = {
		title: row.event ? `${title} · ${row.event}` : title,
		facts: [],
		counts: [],
	};

	for (const column of table.columns) {
		const { key, heading } = column;
		const cell = row[key] ?? null;
		const status = row[`${key}_status`];

		if (heading === null || key === ownKey || IDENTITY.includes(key) || key.endsWith("_status"))
			continue;
		if (typeof status === "string" && typeof cell !== "string")
			totals.counts.push({
				event: heading,
				value: cell,
				status,
				detail: `${row[`${key}_reason`] ?? ""}`,
			});
		else if (cell !== null) totals.facts.push({ label: heading, value: formatCell(cell, column) });
	}
	return totals;
}

export function totalsOf(report: Report, selection: Selection): Totals[] {
	return TOTALS.flatMap((lookup) => {
		const table = report.tables[lookup.table];
		const rows = rowsOf(report, selection, lookup);

		return table ? rows.map((row) => describeRow(table, row, lookup.title, lookup.key)) : [];
	});
}

function shareOf(row: TableRow): Share {
	const rank = typeof row.rank === "number" ? row.rank : undefined;
	const tid = typeof row.tid === "number" ? row.tid : undefined;
	const label = rank === undefined ? `thread ${tid}` : `rank ${rank}`;
	const link: Selection =
		tid === undefined
			? { kind: "rank", name: label, rank }
			: { kind: "thread", name: `thread ${tid}`, tid, rank };

	return { label, ns: Number(row.total_ns), link };
}

/** The longest first. */
export function sharesOf(report: Report, selection: Selection): Share[] {
	const rows = SHARES.flatMap((lookup) => rowsOf(report, selection, lookup));

	return rows.map(shareOf).sort((a, b) => b.ns - a.ns);
}
