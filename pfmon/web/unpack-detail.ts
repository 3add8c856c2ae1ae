// SPDX-License-Identifier: MIT
// Reads what export/html/detail.c keeps of a slice beside its times and its label.

import type { Count, MpiCall, SliceDetail, Status, Wait } from "./data";
import type { Varints } from "./varints";

// What details refer to by number.
export interface Dictionary {
	texts: string[];
	events: { name: string; unit: string; scale: number }[];
	laneOfThread: (number | null)[];
}

const IS_UNFINISHED = 1;
const IS_MERGED = 2;
const HAS_INSTANCE = 4;
const HAS_SITE = 8;
const IS_MPI = 16;
const IS_WAIT = 32;

const STATUSES: Status[] = ["exact", "estimated", "partial", "unavailable"];

// One slice's numbers.  Past the last they read as 0, which always stands for nothing.
export class Fields {
	private at = 0;

	constructor(private readonly numbers: Float64Array) {}

	next(): number {
		return this.numbers[this.at++] ?? 0;
	}

	// 0 stands for null, and any other number is one too high.
	optional(): number | null {
		const value = this.next();

		return value ? value - 1 : null;
	}
}

// A row gives how many numbers each slice has, then the first of each, and so on.
export function readFields(input: Varints, length: number): (index: number) => Fields {
	const ends = input.sums(length);
	const numbers = new Float64Array(ends[length - 1] ?? 0);
	const first = (index: number) => ends[index - 1] ?? 0;
	let unfinished = new Uint32Array(length).map((_, index) => index);

	for (let nth = 0; unfinished.length; nth++) {
		unfinished = unfinished.filter((index) => first(index) + nth < (ends[index] ?? 0));
		const column = input.planes(unfinished.length);

		unfinished.forEach((index, i) => {
			numbers[first(index) + nth] = column[i] ?? 0;
		});
	}
	return (index) => new Fields(numbers.subarray(first(index), ends[index]));
}

function readText(input: Fields, { texts }: Dictionary): string | null {
	return texts[input.optional() ?? -1] ?? null;
}

function readCount(input: Fields, dictionary: Dictionary): Count {
	const key = input.next();
	const { name = "", unit = "", scale = 1 } = dictionary.events[key >> 2] ?? {};
	const status = STATUSES[key & 3] ?? "unavailable";
	const value = input.next() * scale;
	const detail = status === "exact" ? "" : (readText(input, dictionary) ?? "");

	return { event: name, unit, value: status === "unavailable" ? null : value, status, detail };
}

function readMpiCall(input: Fields, dictionary: Dictionary): MpiCall {
	return {
		sent: input.next(),
		received: input.next(),
		communicator: readText(input, dictionary) ?? "",
		root: input.optional(),
	};
}

function readWait(input: Fields, begin: number, dictionary: Dictionary): Wait {
	const kind = readText(input, dictionary) ?? "";
	const address = input.next();
	const object = address ? `${kind} 0x${address.toString(16)}` : kind;
	const waker = dictionary.laneOfThread[input.optional() ?? -1] ?? null;
	const wakerTid = input.next() || null;
	const wakerRunning = readText(input, dictionary);
	const delay = input.optional();

	return { object, waker, wakerTid, wakerRunning, wokenAt: delay === null ? null : begin + delay };
}

export function readDetail(input: Fields, begin: number, dictionary: Dictionary): SliceDetail {
	const flags = input.next();

	return {
		isUnfinished: Boolean(flags & IS_UNFINISHED),
		merged: flags & IS_MERGED ? input.next() : 1,
		instance: flags & HAS_INSTANCE ? readText(input, dictionary) : null,
		caller: flags & HAS_SITE ? readText(input, dictionary) : null,
		site: flags & HAS_SITE ? input.next() : null,
		mpi: flags & IS_MPI ? readMpiCall(input, dictionary) : null,
		wait: flags & IS_WAIT ? readWait(input, begin, dictionary) : null,
		counts: Array.from({ length: input.next() }, () => readCount(input, dictionary)),
	};
}
