// SPDX-License-Identifier: MIT
// From a selection to lines of source, and back.

import type { Listings, Place, PlaceKind } from "../listings";
import type { Selection, SelectionKind } from "../selection";

export interface Target {
	file: number;
	line: number;
	last_line: number;
}

/** Where to look for a selection's name, in order. */
const KINDS: Partial<Record<SelectionKind, PlaceKind[]>> = {
	function: ["function", "allocation"],
	sample: ["function"],
	region: ["region"],
	call: ["mpi"],
	memory: ["area", "allocation"],
};

/** What a click on a place selects. The others stand for their function. */
const SELECTED: Partial<Record<PlaceKind, SelectionKind>> = { region: "region", mpi: "call" };

export function baseName(path: string): string {
	return path.slice(path.lastIndexOf("/") + 1);
}

/** Some tables give only the last part of a path. */
function atPlace(listings: Listings, path: string, line: number): Target[] {
	const exact = listings.files.findIndex((each) => each.path === path);
	const file =
		exact >= 0 ? exact : listings.files.findIndex((each) => baseName(each.path) === path);

	return file < 0 ? [] : [{ file, line, last_line: line }];
}

function isSame(a: Target, b: Target): boolean {
	return a.file === b.file && a.line === b.line;
}

function byName(listings: Listings, selection: Selection): Place[] {
	if (selection.kind === "wait") return listings.places.filter((place) => place.kind === "wait");
	return (KINDS[selection.kind] ?? []).flatMap((kind) =>
		listings.places.filter((place) => place.kind === kind && place.name === selection.name),
	);
}

/** The best first. A name such as MPI_Send may have many. */
export function targetsOf(listings: Listings, selection: Selection): Target[] {
	const { place, site } = selection;
	const named = byName(listings, selection);
	const atSite = listings.places.filter((each) => site !== undefined && each.site === site);
	const given = place ? atPlace(listings, place.file, place.line) : atSite;
	const first = given.map((target) => named.find((each) => isSame(each, target)) ?? target);
	const all = first.length && selection.kind === "wait" ? first : [...first, ...named];

	return all.filter((target, i) => all.findIndex((each) => isSame(each, target)) === i);
}

/** Before anything is selected: the line with most samples, or else the heaviest place. */
export function firstTarget(listings: Listings): Target | undefined {
	let best: Target | undefined = listings.places.find((place) => listings.files[place.file].text);
	let most = 0;

	for (const [file, listing] of listings.files.entries())
		for (const [line, samples] of listing.text ? listing.samples : [])
			if (samples > most) [most, best] = [samples, { file, line, last_line: line }];
	return best ?? listings.places[0];
}

export function selectionOf(listings: Listings, place: Place): Selection {
	const kind = SELECTED[place.kind];

	return {
		kind: kind ?? "function",
		name: kind ? place.name : place.function,
		place: { file: listings.files[place.file].path, line: place.line },
	};
}
