// SPDX-License-Identifier: MIT
// Source files and the places in them, as pfmon/export/html/listings.c writes them.

export interface Listing {
	path: string;
	/** Null if it is not in the page. Lines end with "\n" alone. */
	text: string | null;
	/** Why it is not, or why its lines may be wrong. */
	problem: string | null;
	/** Pairs of a line and its number of samples. */
	samples: [number, number][];
}

export type PlaceKind = "function" | "region" | "mpi" | "wait" | "waker" | "allocation" | "area";

export interface Place {
	kind: PlaceKind;
	/** Of a wait, a waker or an allocation, it is that of the function. */
	name: string;
	function: string;
	/** As in SliceDetail. A function has none. */
	site?: number;
	/** An index of files. */
	file: number;
	line: number;
	last_line: number;
}

export interface Listings {
	files: Listing[];
	/** By kind, and then the heaviest first. */
	places: Place[];
	/** What the files' samples are a share of. */
	samples: number;
	/** Why some programs and libraries have no lines. */
	notes: string[];
}
