// SPDX-License-Identifier: MIT
// Each thread's share of time spent waiting, and where it waited.

import type { Report, Table, TableRow } from "../data";
import type { Fact } from "../selection";
import { formatCount, formatPercent, formatTime } from "../units";
import { type Bar, drawBars } from "./bars";
import type { Chart, Tab } from "./chart";
import { drawRanks } from "./mpi";
import { amount, optional, placeOf, tableOf, text, threadOf } from "./rows";

const TOP = 20;

const SERIES = [
	{ name: "Not waiting", colour: "var(--series-0)" },
	{ name: "Waiting", colour: "var(--wait)" },
];

const TIMES = [
	["total_ns", "Lifetime"],
	["mutex_ns", "Mutexes"],
	["rwlock_ns", "Read-write locks"],
	["condition_ns", "Conditions"],
	["semaphore_ns", "Semaphores"],
	["barrier_ns", "Barriers"],
	["openmp_barrier_ns", "OpenMP barriers"],
	["join_ns", "Joins"],
	["off_cpu_ns", "Off the CPU"],
	["preempted_ns", "Of that, preempted"],
];

function threadFacts(row: TableRow): Fact[] {
	const times = TIMES.filter(([key]) => amount(row, key) > 0);
	const facts = times.map(([key, label]) => ({ label, value: formatTime(amount(row, key)) }));
	const running = text(row, "waker_region") || text(row, "waker_function");

	if (row.waker_tid)
		facts.push({
			label: "Mostly for",
			value: `thread ${row.waker_tid}${running && ` in ${running}`}`,
		});
	return facts;
}

function threadBar(row: TableRow): Bar {
	const waiting = amount(row, "wait_ns");
	const percent = optional(row, "percent");

	return {
		name: text(row, "thread") || "thread",
		aside: row.rank === null ? text(row, "tid") : `${row.tid}, rank ${row.rank}`,
		lengths: [Math.max(0, amount(row, "total_ns") - waiting), waiting],
		figures: [formatTime(waiting), percent === undefined ? "–" : formatPercent(percent)],
		facts: threadFacts(row),
		subject: threadOf(row),
	};
}

/** In the order of the timeline's lanes. */
function byLane(a: TableRow, b: TableRow): number {
	return (
		["rank", "pid", "tid"]
			.map((key) => amount(a, key) - amount(b, key))
			.find((order) => order !== 0) ?? 0
	);
}

function threadsChart({ rows, notes }: Table): Chart {
	return {
		name: "Threads",
		caption: "Each thread's time, and the share of it spent waiting",
		notes,
		draw: (picker) =>
			drawBars(
				{
					headings: ["Thread", "Waiting", "Share"],
					series: SERIES,
					bars: [...rows].sort(byLane).map(threadBar),
				},
				picker,
			),
	};
}

function siteBar(row: TableRow): Bar {
	const name = text(row, "caller");

	return {
		name,
		aside: `${text(row, "kind")} ${text(row, "site")}`,
		lengths: [amount(row, "wait_ns")],
		colour: "var(--wait)",
		figures: [formatTime(amount(row, "wait_ns")), formatCount(amount(row, "waits"))],
		subject: { kind: "function", name, place: placeOf(row) },
	};
}

function sitesChart({ rows, notes }: Table): Chart {
	const ranked = [...rows].sort((a, b) => amount(b, "wait_ns") - amount(a, "wait_ns"));
	const footer = rows.length > TOP ? `${formatCount(rows.length - TOP)} more` : undefined;

	return {
		name: "Sites",
		caption: "Where the threads waited",
		notes,
		draw: (picker) =>
			drawBars(
				{ headings: ["Site", "Waiting", "Waits"], bars: ranked.slice(0, TOP).map(siteBar), footer },
				picker,
			),
	};
}

function ranksChart({ rows, notes }: Table): Chart {
	return {
		name: "Ranks",
		caption: "Each rank's time, and the share of it spent waiting for others",
		notes,
		draw: (picker) => drawRanks(rows, picker),
	};
}

const CHARTS: [string, (table: Table) => Chart][] = [
	["sync", threadsChart],
	["sync:site", sitesChart],
	["imbalance", ranksChart],
];

export function waitingTab(report: Report): Tab {
	return {
		name: "Waiting",
		charts: CHARTS.flatMap(([key, chartOf]) => {
			const table = tableOf(report, key);

			return table.rows.length > 0 ? [chartOf(table)] : [];
		}),
		absence: {
			title: "No waits were recorded",
			advice: "This shows how long each thread waited at locks, conditions, barriers and joins.",
			option: "pfmon record --sync",
		},
	};
}
