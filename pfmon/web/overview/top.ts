// SPDX-License-Identifier: MIT
// The top 20 by time, by memory allocated and by each event.

import type { Column, Report, Table, TableRow } from "../data";
import type { Fact, Selection, SelectionKind } from "../selection";
import { colourOf } from "../theme";
import { formatBytes, formatCount, formatPercent, formatShort, formatTime } from "../units";
import { type Bar, drawBars } from "./bars";
import type { Chart, Tab } from "./chart";
import { amount, groupBy, optional, percentOf, spellThread, sum, tableOf, text } from "./rows";

const TOP = 20;

/** A table whose rows can be ranked. */
interface Source {
	name: string;
	table: Table;
	kind: SelectionKind;
	/** The column that names a row, and its heading. */
	key: string;
	heading: string;
}

/** The column to rank by. */
interface Measure {
	key: string;
	heading: string;
	format(value: number): string;
	statusKey?: string;
	/** For shares, if it is not `key`. */
	weightKey?: string;
}

const SELF_TIME: Measure = { key: "self_ns", heading: "Self", format: formatTime };
const TOTAL_TIME: Measure = { key: "total_ns", heading: "Total", format: formatTime };
const SAMPLES: Measure = {
	key: "samples",
	heading: "Samples",
	format: formatCount,
	weightKey: "period",
};

const FACTS: Measure[] = [
	TOTAL_TIME,
	{ key: "calls", heading: "Calls", format: formatCount },
	{ key: "allocations", heading: "Blocks", format: formatCount },
];

function sourcesOf(report: Report) {
	const source = (name: string, view: string, kind: SelectionKind, heading: string): Source => ({
		name,
		table: tableOf(report, view),
		kind,
		key: kind === "region" ? "region" : "function",
		heading,
	});

	return {
		regions: source("Regions", "regions", "region", "Region"),
		threads: source("By thread", "regions:thread", "region", "Region"),
		calls: source("Calls", "functions", "function", "Function"),
		mpi: source("MPI", "mpi:function", "call", "MPI function"),
		samples: source("Samples", "profile", "function", "Function"),
		heap: source("Heap", "heap", "function", "Allocated by"),
	};
}

function factsOf(row: TableRow, measure: Measure): Fact[] {
	return FACTS.filter((fact) => fact.key !== measure.key && fact.key in row).map((fact) => ({
		label: fact.heading,
		value: fact.format(amount(row, fact.key)),
	}));
}

function barOf(row: TableRow, source: Source, measure: Measure, whole: number): Bar {
	const name = text(row, source.key);
	const value = optional(row, measure.key);
	const weight = amount(row, measure.weightKey ?? measure.key);
	const status = measure.statusKey && text(row, measure.statusKey);
	const tid = optional(row, "tid");
	const subject: Selection = { kind: source.kind, name, tid, rank: optional(row, "rank") };

	return {
		name,
		aside: tid === undefined ? text(row, "library") : spellThread(row),
		lengths: [weight],
		colour: colourOf(name),
		figures:
			value === undefined
				? ["–", "–"]
				: [measure.format(value), formatPercent(percentOf(weight, whole))],
		warning: status === "exact" ? undefined : status,
		facts: factsOf(row, measure),
		subject,
	};
}

function topChart(name: string, caption: string, source: Source, measure: Measure): Chart[] {
	const { rows, notes } = source.table;
	const weightKey = measure.weightKey ?? measure.key;
	const draw: Chart["draw"] = (picker) => {
		const ranked = [...rows].sort((a, b) => amount(b, weightKey) - amount(a, weightKey));
		const whole = sum(rows, weightKey);
		const rest = ranked.slice(TOP);
		const share = formatPercent(percentOf(sum(rest, weightKey), whole));

		return drawBars(
			{
				headings: [source.heading, measure.heading, "Share"],
				bars: ranked.slice(0, TOP).map((row) => barOf(row, source, measure, whole)),
				footer:
					rest.length > 0 ? `${formatCount(rest.length)} more, with ${share} in all` : undefined,
			},
			picker,
		);
	};

	return rows.length > 0 ? [{ name, caption, notes, draw }] : [];
}

/** The profile has a run of rows for each sampled event. */
function bySampledEvent(samples: Source): [string, Source][] {
	const groups = groupBy(samples.table.rows, (row) => text(row, "event"));

	return [...groups].map(([event, rows]) => [
		event,
		{ ...samples, table: { ...samples.table, rows } },
	]);
}

function isClock(event: string): boolean {
	return /clock|cycles/i.test(event);
}

export function timeTab(report: Report): Tab {
	const { regions, threads, calls, mpi, samples } = sourcesOf(report);
	const isShared = threads.table.rows.length > regions.table.rows.length;
	const clocks = bySampledEvent(samples).filter(([event]) => isClock(event));

	return {
		name: "Time",
		charts: [
			...topChart(regions.name, "Regions by their own time", regions, SELF_TIME),
			...(isShared
				? topChart(threads.name, "Each thread's own time in regions", threads, SELF_TIME)
				: []),
			...topChart(calls.name, "Traced functions by their own time", calls, SELF_TIME),
			...clocks
				.slice(0, 1)
				.flatMap(([event, source]) =>
					topChart(source.name, `Functions by samples of ${event}`, source, SAMPLES),
				),
			...topChart(mpi.name, "Time in MPI, over all ranks", mpi, TOTAL_TIME),
		],
		absence: {
			title: "No times were recorded",
			advice: "Sample the program, trace its calls with --calls, or name regions in it.",
			option: "pfmon record --sample",
		},
	};
}

export function heapTab(report: Report): Tab {
	const { heap } = sourcesOf(report);
	const chart = (name: string, caption: string, key: string): Chart[] => {
		const rows = heap.table.rows.filter((row) => amount(row, key) > 0);
		const source = { ...heap, table: { ...heap.table, rows } };

		return topChart(name, caption, source, { key, heading: name, format: formatBytes });
	};

	return {
		name: "Heap",
		charts: [
			...chart("Allocated", "Functions by the memory that they allocated", "allocated_bytes"),
			...chart("Leaked", "Functions by the memory that was never freed", "leaked_bytes"),
		],
		absence: {
			title: "No allocations were recorded",
			advice: "This ranks functions by the memory that they allocate and leak.",
			option: "pfmon record --heap",
		},
	};
}

function eventMeasure(report: Report, event: string, key: string, statusKey?: string): Measure {
	const unit = report.run.totals.find((total) => total.event === event)?.unit ?? "";
	const format = (value: number) => (unit === "ns" ? formatTime(value) : formatShort(value));

	return { key, statusKey, format, heading: unit === "ns" ? "Time" : unit || "Count" };
}

/** An event's keys may have gained underscores, so its columns are known by their order. */
function countedCharts(report: Report, source: Source): Chart[] {
	const { columns } = source.table;
	const follows = (index: number, ending: RegExp) => ending.test(columns[index]?.key ?? "");

	return columns.flatMap((column, index) => {
		if (!column.heading || !follows(index + 1, /_status_*$/) || !follows(index + 2, /_reason_*$/))
			return [];

		const at = follows(index + 4, /_self_status_*$/) ? index + 3 : index;
		const measure = eventMeasure(report, column.heading, columns[at].key, columns[at + 1].key);
		const caption = `${source.name} by their own ${column.heading}`;

		return topChart(`${column.heading} · ${source.name}`, caption, source, measure);
	});
}

/** The events that were read with each sample. */
function companionsOf(profile: Table): Column[] {
	const indexOf = (key: string) => profile.columns.findIndex((column) => column.key === key);

	return profile.columns.slice(indexOf("total_samples") + 1, indexOf("library"));
}

function sampledCharts(report: Report, event: string, source: Source): Chart[] {
	const companions = companionsOf(source.table).filter(
		({ key }) => sum(source.table.rows, key) > 0,
	);

	return [
		...topChart(`${event} · Samples`, `Functions by samples of ${event}`, source, SAMPLES),
		...companions.flatMap(({ key, heading }) =>
			topChart(
				`${heading} · with ${event}`,
				`Functions by ${heading}, read at each sample`,
				source,
				eventMeasure(report, heading ?? key, key),
			),
		),
	];
}

export function eventsTab(report: Report): Tab {
	const { regions, calls, mpi, samples } = sourcesOf(report);

	return {
		name: "Events",
		charts: [
			...[regions, calls, { ...mpi, name: "MPI calls" }].flatMap((source) =>
				countedCharts(report, source),
			),
			...bySampledEvent(samples).flatMap(([event, source]) => sampledCharts(report, event, source)),
		],
		absence: {
			title: "No events were counted in regions, calls or samples",
			advice: "Name any that pfmon -l lists.",
			option: "pfmon record -e EVENTS",
		},
	};
}
