// SPDX-License-Identifier: MIT
// Reads the timeline's columns, in the order in which export/html/ writes them.

import type { Counter, Instants, Lane, Messages, Row, Timeline } from "./data";
import { type Dictionary, type Fields, readDetail, readFields } from "./unpack-detail";
import { Varints } from "./varints";

// How many there are, and the byte at which their columns begin.
interface Extent {
	length: number;
	at: number;
}

type PackedCounter = Extent & Pick<Counter, "status"> & { event: number };

type PackedLane = Pick<Lane, "name" | "pid" | "tid" | "rank" | "begin" | "end"> & {
	slices: Extent[];
	waits: Extent[];
	offCpu: Extent[];
	marks: Extent;
	samples: Extent;
	counters: PackedCounter[];
};

export type PackedTimeline = Omit<Timeline, "lanes" | "messages"> &
	Dictionary & { lanes: PackedLane[]; messages: Extent };

// Turns the gaps before them and their durations into times, in place.
function toSpans(begin: Float64Array, end: Float64Array): Pick<Row, "length" | "begin" | "end"> {
	const length = begin.length;

	for (let i = 0, time = 0; i < length; i++) {
		time += begin[i] ?? 0;
		begin[i] = time;
		time += end[i] ?? 0;
		end[i] = time;
	}
	return { length, begin, end };
}

// Details stay packed until one of the row's is asked for.
function readRow(bytes: Uint8Array, { length, at }: Extent, dictionary: Dictionary): Row {
	const input = new Varints(bytes, at);
	const label = input.indices(length);
	const spans = toSpans(input.planes(length), input.planes(length));
	let fieldsOf: ((index: number) => Fields) | undefined;

	function detail(index: number) {
		fieldsOf ??= readFields(input, length);
		return readDetail(fieldsOf(index), spans.begin[index] ?? 0, dictionary);
	}
	return { ...spans, label, detail };
}

function readInstants(bytes: Uint8Array, { length, at }: Extent): Instants {
	const input = new Varints(bytes, at);
	const time = input.sums(length);
	const label = input.indices(length);

	return { length, time, label, value: new Float64Array(length).map(() => input.signed()) };
}

function readCounter(bytes: Uint8Array, packed: PackedCounter, { events }: Dictionary): Counter {
	const { name = "", unit = "", scale = 1 } = events[packed.event] ?? {};
	const input = new Varints(bytes, packed.at);
	const spans = toSpans(input.numbers(packed.length), input.numbers(packed.length));
	const value = input.numbers(packed.length).map((count) => count * scale);

	return { ...spans, event: name, unit, status: packed.status, value };
}

function readMessages(bytes: Uint8Array, { length, at }: Extent): Messages {
	const input = new Varints(bytes, at);
	const sent = input.sums(length);

	return {
		length,
		sent,
		received: sent.map((time) => time + input.next()),
		from: input.indices(length),
		to: input.indices(length),
		bytes: input.numbers(length),
		tag: input.numbers(length),
	};
}

export function unpackTimeline(packed: PackedTimeline, bytes: Uint8Array): Timeline {
	const readRows = (rows: Extent[]) => rows.map((row) => readRow(bytes, row, packed));
	const lanes = packed.lanes.map((lane) => ({
		...lane,
		slices: readRows(lane.slices),
		waits: readRows(lane.waits),
		offCpu: readRows(lane.offCpu),
		marks: readInstants(bytes, lane.marks),
		samples: readInstants(bytes, lane.samples),
		counters: lane.counters.map((counter) => readCounter(bytes, counter, packed)),
	}));

	return { ...packed, lanes, messages: readMessages(bytes, packed.messages) };
}
