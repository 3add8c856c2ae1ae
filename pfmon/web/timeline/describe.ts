// SPDX-License-Identifier: MIT
// Says what a thing on the timeline is, for the tooltip and for the other panels.

import type { Counter, Kind, Lane, MpiCall, Row, Timeline, Wait } from "../data";
import type { Fact, Selection, SelectionKind, Span } from "../selection";
import { formatBytes, formatCount, formatShort, formatTime } from "../units";
import { formatInstant } from "./axis";

export const SELECTION_KINDS: Record<Kind, SelectionKind> = {
	region: "region",
	call: "function",
	mpi: "call",
	wait: "wait",
	"off-cpu": "wait",
	mark: "mark",
	sample: "sample",
};

export function threadName({ name, tid }: Lane): string {
	return `${name || "thread"} ${tid}`;
}

function whereabouts({ tid, rank }: Lane): Pick<Selection, "tid" | "rank"> {
	return { tid, rank: rank ?? undefined };
}

/** Nothing, if there is no value. */
function fact(label: string, value: string | null | false, link?: Selection): Fact[] {
	return value ? [{ label, value, link }] : [];
}

function timeFacts({ begin, end }: Span): Fact[] {
	return [
		...fact("Duration", end > begin && formatTime(end - begin)),
		...fact(end > begin ? "Start" : "Time", formatInstant(begin, Math.max(1, (end - begin) / 100))),
	];
}

function laneFacts(lane: Lane): Fact[] {
	return [
		...fact("Thread", threadName(lane), describeThread(lane)),
		...(lane.rank === null ? [] : fact("Rank", String(lane.rank), describeRank(lane.rank))),
	];
}

export function describeThread(lane: Lane): Selection {
	return {
		kind: "thread",
		name: threadName(lane),
		...whereabouts(lane),
		facts: fact("Process", String(lane.pid)),
	};
}

export function describeRank(rank: number): Selection {
	return { kind: "rank", name: `rank ${rank}`, rank };
}

/** Selects code that is known only by its name. */
function codeNamed({ labels }: Timeline, name: string | null): Selection | undefined {
	const isRegion = labels.some((label) => label.kind === "region" && label.name === name);

	return name ? { kind: isRegion ? "region" : "function", name } : undefined;
}

function waitFacts(timeline: Timeline, wait: Wait): Fact[] {
	const waker = wait.waker === null ? null : timeline.lanes[wait.waker];
	const stranger = wait.wakerTid ? `thread ${wait.wakerTid}` : "no known thread";

	return [
		...fact("Waited for", wait.object),
		...(waker
			? fact("Ended by", threadName(waker), describeThread(waker))
			: fact("Ended by", stranger)),
		...fact("Which ran", wait.wakerRunning, codeNamed(timeline, wait.wakerRunning)),
	];
}

function mpiFacts(call: MpiCall): Fact[] {
	return [
		...fact("Sent", call.sent > 0 && formatBytes(call.sent)),
		...fact("Received", call.received > 0 && formatBytes(call.received)),
		...fact("Communicator", call.communicator),
		...fact("Root", call.root !== null && `rank ${call.root}`),
	];
}

export function describeSlice(timeline: Timeline, lane: Lane, row: Row, index: number): Selection {
	const { kind, name } = timeline.labels[row.label[index]];
	const detail = row.detail(index);
	const span = { begin: row.begin[index], end: row.end[index] };

	return {
		kind: SELECTION_KINDS[kind],
		name,
		...whereabouts(lane),
		peerTid: detail.wait?.wakerTid ?? undefined,
		span,
		site: detail.site ?? undefined,
		counts: detail.counts,
		facts: [
			...timeFacts(span),
			...laneFacts(lane),
			...fact("Thinned", detail.merged > 1 && `stands for ${formatCount(detail.merged)} slices`),
			...fact("Unfinished", detail.isUnfinished && "its end was not recorded"),
			...fact("Instance", detail.instance),
			...fact("Called from", detail.caller, codeNamed(timeline, detail.caller)),
			...(detail.wait ? waitFacts(timeline, detail.wait) : []),
			...(detail.mpi ? mpiFacts(detail.mpi) : []),
		],
	};
}

export function describeInstant(
	timeline: Timeline,
	lane: Lane,
	of: "marks" | "samples",
	index: number,
): Selection {
	const { time, label, value } = lane[of];
	const { kind, name } = timeline.labels[label[index]];
	const span = { begin: time[index], end: time[index] };

	return {
		kind: SELECTION_KINDS[kind],
		name,
		...whereabouts(lane),
		span,
		facts: [
			...timeFacts(span),
			...laneFacts(lane),
			...fact(of === "marks" ? "Value" : "CPU", formatCount(value[index])),
		],
	};
}

export function describeMessage({ messages, lanes }: Timeline, index: number): Selection {
	const [from, to] = [lanes[messages.from[index]], lanes[messages.to[index]]];
	const [sent, received] = [messages.sent[index], messages.received[index]];
	const span = { begin: Math.min(sent, received), end: Math.max(sent, received) };

	return {
		kind: "message",
		name: `rank ${from.rank} → rank ${to.rank}`,
		...whereabouts(from),
		peerRank: to.rank ?? undefined,
		span,
		facts: [
			...fact("Size", formatBytes(messages.bytes[index])),
			...fact("Tag", String(messages.tag[index])),
			...timeFacts(span),
			...fact("From", threadName(from), describeThread(from)),
			...fact("To", threadName(to), describeThread(to)),
		],
	};
}

/** `rate` is for each nanosecond. */
export function formatRate(rate: number, unit: string): string {
	return `${unit === "ns" ? formatTime(rate * 1e9) : `${formatShort(rate * 1e9)}${unit && ` ${unit}`}`}/s`;
}

export function describeStep(lane: Lane, counter: Counter, index: number): Selection {
	const span = { begin: counter.begin[index], end: counter.end[index] };
	const value = counter.value[index];

	return {
		...describeThread(lane),
		span,
		counts: [{ event: counter.event, unit: counter.unit, value, status: counter.status }],
		facts: [
			...timeFacts(span),
			...fact(
				"Rate",
				span.end > span.begin && formatRate(value / (span.end - span.begin), counter.unit),
			),
		],
	};
}

/** The lines of a tooltip. */
export function summarise({ facts = [], counts = [] }: Selection): Fact[] {
	return [
		...facts,
		...counts.map(({ event, value, status }) => ({
			label: event,
			value: value === null ? status : `${formatCount(value)} (${status})`,
		})),
	];
}
