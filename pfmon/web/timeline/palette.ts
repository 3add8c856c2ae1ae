// SPDX-License-Identifier: MIT
// The theme's colours, as a canvas takes them and as pixels.

import type { Label } from "../data";
import { NR_SERIES, seriesOf, themeValue } from "../theme";

const FADED = 0.45;

/** An opaque pixel of an ImageData on a little-endian machine. */
function pixelOf(variable: string): number {
	const rgb = Number.parseInt(themeValue(variable).slice(1), 16);

	return 0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** Lays `share` of `over` on `under`. */
export function mix(under: number, over: number, share: number): number {
	const some = (share * 256) | 0;
	const rest = 256 - some;
	const redAndBlue = (((under & 0xff00ff) * rest + (over & 0xff00ff) * some) >>> 8) & 0xff00ff;
	const green = (((under & 0xff00) * rest + (over & 0xff00) * some) >>> 8) & 0xff00;

	return 0xff000000 | redAndBlue | green;
}

export class Palette {
	readonly font = `11px ${themeValue("--font")}`;
	readonly smallFont = `10px ${themeValue("--font")}`;
	readonly text = themeValue("--text");
	readonly muted = themeValue("--muted");
	readonly onSeries = themeValue("--on-series");
	readonly surface = themeValue("--surface");
	readonly border = themeValue("--border");
	readonly accent = themeValue("--accent");
	readonly mark = themeValue("--vermilion");
	readonly pixels = {
		surface: pixelOf("--surface"),
		chosen: pixelOf("--accent-soft"),
		grid: pixelOf("--grid"),
		border: pixelOf("--border"),
		running: pixelOf("--timeline-running"),
		mpi: pixelOf("--timeline-mpi"),
		wait: pixelOf("--wait"),
		offCpu: pixelOf("--timeline-off-cpu"),
		counter: pixelOf("--blue"),
	};
	private readonly series = Array.from({ length: NR_SERIES }, (_, n) => pixelOf(`--series-${n}`));

	/** By label. If some are `lit`, the others fade, but for waits, which are grey already. */
	pixelsOf(labels: Label[], lit: Uint8Array | null): Int32Array {
		return Int32Array.from(labels, (label, id) => {
			const pixel = this.pixelOfLabel(label);

			return !lit || lit[id] || label.kind === "wait" ? pixel : this.faded(pixel);
		});
	}

	faded(pixel: number): number {
		return mix(this.pixels.surface, pixel, FADED);
	}

	private pixelOfLabel({ kind, name }: Label): number {
		if (kind === "wait") return this.pixels.wait;
		if (kind === "off-cpu") return this.pixels.offCpu;
		return kind === "mark" ? this.pixels.surface : this.series[seriesOf(name)];
	}
}
