// SPDX-License-Identifier: MIT
// Reads the tables of the C views.

import type { Report, Table, TableRow } from "../data";
import type { Place, Selection } from "../selection";

/** An empty one if the page lacks it. */
export function tableOf(report: Report, key: string): Table {
	return report.tables[key] ?? { columns: [], rows: [], notes: [] };
}

export function optional(row: TableRow, key: string): number | undefined {
	const cell = row[key];

	return typeof cell === "number" ? cell : undefined;
}

export function amount(row: TableRow, key: string): number {
	return optional(row, key) ?? 0;
}

export function text(row: TableRow, key: string): string {
	return String(row[key] ?? "");
}

export function sum(rows: TableRow[], key: string): number {
	return rows.reduce((total, row) => total + amount(row, key), 0);
}

export function greatest(values: number[]): number {
	return values.reduce((most, value) => Math.max(most, value), 0);
}

export function percentOf(part: number, whole: number): number {
	return whole > 0 ? (100 * part) / whole : 0;
}

/** In the order in which the keys first occur. */
export function groupBy<Key>(
	rows: TableRow[],
	keyOf: (row: TableRow) => Key,
): Map<Key, TableRow[]> {
	const groups = new Map<Key, TableRow[]>();

	for (const row of rows) {
		const group = groups.get(keyOf(row));

		if (group) group.push(row);
		else groups.set(keyOf(row), [row]);
	}
	return groups;
}

export function placeOf(row: TableRow): Place | undefined {
	return row.file ? { file: text(row, "file"), line: amount(row, "line") } : undefined;
}

export function rankOf(row: TableRow): Selection {
	return { kind: "rank", name: `rank ${text(row, "rank")}`, rank: optional(row, "rank") };
}

export function threadOf(row: TableRow): Selection {
	const name = `${text(row, "thread") || "thread"} ${text(row, "tid")}`;

	return { kind: "thread", name, tid: optional(row, "tid"), rank: optional(row, "rank") };
}

/** What tells a thread from its namesakes. */
export function spellThread(row: TableRow): string {
	const rank = optional(row, "rank");

	return `${rank === undefined ? "" : `rank ${rank} · `}${threadOf(row).name}`;
}
