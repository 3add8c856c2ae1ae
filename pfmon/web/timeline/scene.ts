// SPDX-License-Identifier: MIT
// All that a frame is drawn from.

import type { Lane, Timeline } from "../data";
import type { Selection } from "../selection";
import type { Layout } from "./layout";
import type { Palette } from "./palette";
import type { Viewport } from "./viewport";

export interface Scene {
	timeline: Timeline;
	view: Viewport;
	layout: Layout;
	/** How far the lanes are scrolled. */
	scroll: number;
	palette: Palette;
	selection: Selection | null;
	/** By label: whether it is searched for or selected. Null if none is. */
	lit: Uint8Array | null;
	/** By label. */
	pixels: Int32Array;
}

/** Whether `selection` is on `lane`, or on its rank as a whole. */
export function isOn(selection: Selection | null, lane: Lane): boolean {
	if (selection?.tid === undefined) return selection?.rank === lane.rank;
	return selection.tid === lane.tid && (selection.rank ?? lane.rank) === lane.rank;
}
