// SPDX-License-Identifier: MIT
// Who sent how much to whom, beside where each rank's time went.

import type { Report, TableRow } from "../data";
import { formatBytes, formatCount, formatPercent, formatShort, formatTime } from "../units";
import { type Bar, drawBars } from "./bars";
import { type Chart, type Tab, beside } from "./chart";
import { type Entry, drawMatrix } from "./matrix";
import type { Picker } from "./picker";
import { amount, greatest, groupBy, optional, percentOf, rankOf, sum, tableOf, text } from "./rows";

/** With more ranks, neighbours share a row and a column. */
const MOST_COLUMNS = 32;

const SERIES = [
	{ name: "Working", colour: "var(--series-0)" },
	{ name: "Waiting for senders and collectives", colour: "var(--wait)" },
	{ name: "Other MPI", colour: "var(--series-1)" },
];

function rankBar(row: TableRow): Bar {
	const working = amount(row, "outside_ns");
	const inMpi = amount(row, "mpi_ns");
	const waiting = Math.min(
		inMpi,
		amount(row, "late_sender_ns") + amount(row, "collective_wait_ns"),
	);
	const subject = rankOf(row);

	return {
		name: subject.name,
		lengths: [working, waiting, inMpi - waiting],
		figures: [formatPercent(percentOf(waiting, working + inMpi))],
		facts: [
			{ label: "Outside MPI", value: formatTime(working) },
			{ label: "In MPI", value: formatTime(inMpi) },
			{ label: "Late senders", value: formatTime(amount(row, "late_sender_ns")) },
			{ label: "Waiting in collectives", value: formatTime(amount(row, "collective_wait_ns")) },
			{ label: "Host", value: text(row, "host") },
		],
		subject,
	};
}

export function drawRanks(ranks: TableRow[], picker: Picker): HTMLElement {
	return drawBars(
		{ headings: ["Rank", "Waiting"], series: SERIES, bars: ranks.map(rankBar) },
		picker,
	);
}

/** The ranks of a matrix, in runs of `step`. */
class Axis {
	readonly step: number;
	readonly length: number;

	constructor(private readonly nrRanks: number) {
		this.step = Math.ceil(nrRanks / MOST_COLUMNS);
		this.length = Math.ceil(nrRanks / this.step);
	}

	indexOf(pair: TableRow, key: string): number {
		return Math.floor(amount(pair, key) / this.step);
	}

	spell(index: number): string {
		const first = index * this.step;
		const last = Math.min(first + this.step, this.nrRanks) - 1;

		return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
	}
}

function entryOf(pairs: TableRow[], axis: Axis, key: string): Entry {
	const row = axis.indexOf(pairs[0], "from");
	const column = axis.indexOf(pairs[0], "to");
	const title = `${axis.spell(row)} → ${axis.spell(column)}`;
	const facts = [
		{ label: "Messages", value: formatCount(sum(pairs, "messages")) },
		{ label: "Bytes", value: formatBytes(sum(pairs, "bytes")) },
	];
	const ends =
		axis.step === 1
			? { rank: row, peerRank: column }
			: { rank: row * axis.step, peerRank: column * axis.step };

	if (sum(pairs, "unmatched") > 0)
		facts.push({ label: "Unmatched", value: formatCount(sum(pairs, "unmatched")) });
	return {
		row,
		column,
		value: sum(pairs, key),
		title,
		facts,
		subject: { kind: "message", name: title, ...ends, facts },
	};
}

function drawTraffic(pairs: TableRow[], nrRanks: number, key: string, picker: Picker): HTMLElement {
	const highest = greatest(pairs.map((pair) => Math.max(amount(pair, "from"), amount(pair, "to"))));
	const axis = new Axis(Math.max(nrRanks, highest + 1));
	const cells = groupBy(
		pairs,
		(pair) => axis.indexOf(pair, "from") * axis.length + axis.indexOf(pair, "to"),
	);

	return drawMatrix(
		{
			title: `Sender ↓  Receiver →${axis.step > 1 ? `  (${axis.step} ranks a cell)` : ""}`,
			labels: Array.from({ length: axis.length }, (_, index) => String(index * axis.step)),
			entries: [...cells.values()].map((cell) => entryOf(cell, axis, key)),
			format: key === "bytes" ? formatBytes : formatShort,
		},
		picker,
	);
}

export function mpiTab(report: Report): Tab {
	const messages = tableOf(report, "messages");
	const ranks = tableOf(report, "imbalance");
	const pairs = messages.rows.filter(
		(row) => optional(row, "from") !== undefined && optional(row, "to") !== undefined,
	);
	const notes = [...ranks.notes, ...messages.notes];
	const chart = (name: string, key: string): Chart => ({
		name,
		caption: pairs.length > 0 ? `${name} between ranks, and each rank's time` : "Each rank's time",
		notes,
		draw: (picker) =>
			beside(
				pairs.length > 0 && drawTraffic(pairs, report.run.nrRanks, key, picker),
				drawRanks(ranks.rows, picker),
			),
	});
	const charts: Chart[] = [];

	if (pairs.length < messages.rows.length)
		notes.push("messages of an unknown rank are left out of the matrix");
	if (pairs.length > 0 || ranks.rows.length > 0) charts.push(chart("Bytes", "bytes"));
	if (pairs.length > 0) charts.push(chart("Messages", "messages"));
	return {
		name: "MPI",
		charts,
		absence: {
			title: "No MPI calls were recorded",
			advice: "This shows who sent how much to whom, and which ranks waited.",
			option: "pfmon record --mpi",
		},
	};
}
