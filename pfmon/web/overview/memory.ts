// SPDX-License-Identifier: MIT
// The histogram of memory, by region and by node.

import type { Report, TableRow } from "../data";
import { el } from "../dom";
import type { Fact } from "../selection";
import { formatBytes, formatCount, formatPercent, formatShort } from "../units";
import { type Bar, drawBars } from "./bars";
import { type Chart, type Tab, beside } from "./chart";
import { drawMatrix } from "./matrix";
import type { Picker } from "./picker";
import { amount, groupBy, optional, percentOf, placeOf, sum, tableOf, text } from "./rows";

const TOP = 20;

const LOCAL = { name: "Local", colour: "var(--series-0)" };
const REMOTE = { name: "Remote", colour: "var(--vermilion)" };
const UNKNOWN = { name: "Node unknown", colour: "var(--wait)" };
const READS = { name: "Reads", colour: "var(--series-2)" };
const WRITES = { name: "Writes", colour: "var(--series-3)" };

/** What the source counts. Pages are never called accesses. */
interface Unit {
	key: string;
	heading: string;
}

function spellNode(node: number | undefined): string {
	return node === undefined ? "unknown node" : `node ${node}`;
}

function regionFacts(row: TableRow): Fact[] {
	const facts = [
		{ label: "Kind", value: text(row, "kind") },
		{ label: "Size", value: formatBytes(amount(row, "bytes")) },
	];

	if ("reads" in row)
		facts.push(
			{ label: "Reads", value: formatCount(amount(row, "reads")) },
			{ label: "Writes", value: formatCount(amount(row, "writes")) },
		);
	return facts;
}

function drawRegions(rows: TableRow[], unit: Unit, picker: Picker): HTMLElement {
	const hasRemote = sum(rows, "remote_percent") > 0;
	const hasReads = "reads" in rows[0];
	const rest = rows.slice(TOP);
	const barOf = (row: TableRow): Bar => {
		const name = text(row, "region");
		const remote = optional(row, "remote_percent");
		const figures = [formatShort(amount(row, unit.key)), formatPercent(amount(row, "percent"))];

		return {
			name,
			aside: formatBytes(amount(row, "bytes")),
			lengths: (hasReads ? ["reads", "writes"] : [unit.key]).map((key) => amount(row, key)),
			figures: hasRemote
				? [...figures, remote === undefined ? "–" : formatPercent(remote)]
				: figures,
			facts: regionFacts(row),
			subject: { kind: "memory", name, place: placeOf(row) },
		};
	};

	return drawBars(
		{
			headings: ["Region", unit.heading, "Share", ...(hasRemote ? ["Remote"] : [])],
			series: hasReads ? [READS, WRITES] : undefined,
			bars: rows.slice(0, TOP).map(barOf),
			footer:
				rest.length > 0
					? `${formatCount(rest.length)} more, with ${formatPercent(sum(rest, "percent"))} in all`
					: undefined,
		},
		picker,
	);
}

function homeBar(home: number | undefined, flows: TableRow[], unit: Unit): Bar {
	const all = sum(flows, unit.key);
	const located = flows.filter((flow) => optional(flow, "remote_percent") !== undefined);
	const known = sum(located, unit.key);
	const local = sum(
		located.filter((flow) => flow.node === flow.home),
		unit.key,
	);

	return {
		name: spellNode(home),
		lengths: [local, known - local, all - known],
		figures: [formatShort(all), known > 0 ? formatPercent(percentOf(known - local, known)) : "–"],
		facts: flows.map((flow) => ({
			label: `From ${spellNode(optional(flow, "node"))}`,
			value: formatCount(amount(flow, unit.key)),
		})),
	};
}

function drawHomes(flows: TableRow[], unit: Unit, picker: Picker): HTMLElement {
	const homes = [...groupBy(flows, (flow) => optional(flow, "home"))];
	const bars = homes
		.sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity))
		.map(([home, group]) => homeBar(home, group, unit));
	const series = bars.some((bar) => bar.lengths[2] > 0)
		? [LOCAL, REMOTE, UNKNOWN]
		: [LOCAL, REMOTE];

	return drawBars({ headings: ["Memory on", unit.heading, "Remote"], series, bars }, picker);
}

/** Null with fewer than two nodes. */
function drawNodeMatrix(flows: TableRow[], unit: Unit, picker: Picker): HTMLElement | null {
	const located = flows.filter((flow) => flow.node !== null && flow.home !== null);
	const nodes = [
		...new Set(located.flatMap((flow) => [amount(flow, "node"), amount(flow, "home")])),
	];

	if (nodes.length < 2) return null;
	nodes.sort((a, b) => a - b);

	const entries = located.map((flow) => ({
		row: nodes.indexOf(amount(flow, "node")),
		column: nodes.indexOf(amount(flow, "home")),
		value: amount(flow, unit.key),
		title: `node ${flow.node} → memory on node ${flow.home}`,
		facts: [
			{ label: unit.heading, value: formatCount(amount(flow, unit.key)) },
			{ label: "Share", value: formatPercent(amount(flow, "percent")) },
		],
	}));

	return drawMatrix(
		{ title: "From node ↓  Memory on →", labels: nodes.map(String), entries, format: formatShort },
		picker,
	);
}

function memoryCharts(report: Report): Chart[] {
	const regions = tableOf(report, "mem");
	const nodes = tableOf(report, "mem:node");
	const [first] = regions.rows;

	if (!first) return [];

	const unit =
		"accesses" in first
			? { key: "accesses", heading: "Accesses" }
			: { key: "touched_pages", heading: "Pages" };
	const used = regions.rows.filter((row) => amount(row, unit.key) > 0);
	const origin = `source: ${text(first, "source")}; unit: ${text(first, "unit")}`;
	const byRegion: Chart = {
		name: "By region",
		caption: `The busiest memory (${origin})`,
		notes: regions.notes,
		draw: (picker) => drawRegions(used, unit, picker),
	};
	const byNode: Chart = {
		name: "By node",
		caption: `Where the memory is (${origin})`,
		notes: nodes.notes,
		draw: (picker) =>
			beside(
				drawNodeMatrix(nodes.rows, unit, picker),
				el(
					"div",
					"chart-stack",
					drawHomes(nodes.rows, unit, picker),
					drawRegions(used, unit, picker),
				),
			),
	};

	return nodes.rows.length > 0 ? [byRegion, byNode] : [byRegion];
}

export function memoryTab(report: Report): Tab {
	const { notes, rows } = tableOf(report, "mem");
	const sawNothing = rows.length === 0 && notes.find((note) => /saw no|too few/.test(note));

	return {
		name: "Memory",
		charts: memoryCharts(report),
		absence: {
			title: "No use of memory was recorded",
			advice: sawNothing || "This shows which arrays are busy, and from which node they are used.",
			option: "pfmon record --mem",
		},
	};
}
