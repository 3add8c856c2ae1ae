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

function readText(input: Varints, { texts }: Dictionary): string | null {
	return texts[input.optional() ?? -1] ?? null;
}

function readCount(input: Varints, dictionary: Dictionary): Count {
	const key = input.next();
	const { name = "", unit = "", scale = 1 } = dictionary.events[key >> 2] ?? {};
	const status = STATUSES[key & 3] ?? "unavailable";
	const value = input.next() * scale;
	const detail = status === "exact" ? "" : (readText(input, dictionary) ?? "");

	return { event: name, unit, value: status === "unavailable" ? null : value, status, detail };
}

function readMpiCall(input: Varints, dictionary: Dictionary): MpiCall {
	return {
		sent: input.next(),
		received: input.next(),
		communicator: readText(input, dictionary) ?? "",
		root: input.optional(),
	};
}

function readWait(input: Varints, begin: number, dictionary: Dictionary): Wait {
	const kind = readText(input, dictionary) ?? "";
	const address = input.next();
	const object = address ? `${kind} 0x${address.toString(16)}` : kind;
	const waker = dictionary.laneOfThread[input.optional() ?? -1] ?? null;
	const wakerTid = input.next() || null;
	const wakerRunning = readText(input, dictionary);
	const delay = input.optional();

	return { object, waker, wakerTid, wakerRunning, wokenAt: delay === null ? null : begin + delay };
}

// An empty input reads as zeroes, which is a slice with nothing to add.
export function readDetail(input: Varints, begin: number, dictionary: Dictionary): SliceDetail {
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
