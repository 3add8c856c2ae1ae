// SPDX-License-Identifier: MIT
// Round times along the top.

import type { Scene } from "./scene";
import type { Surface } from "./surface";
import type { Viewport } from "./viewport";

export const AXIS_HEIGHT = 20;

const MIN_SPACING = 84;
const UNITS = ["ns", "µs", "ms", "s"];

export interface Tick {
	x: number;
	text: string;
}

/** In the unit that suits `magnitude`, with the digits that tell times `step` apart. */
export function formatInstant(time: number, step = 1, magnitude = time): string {
	const unit = Math.max(0, Math.min(UNITS.length - 1, Math.floor(Math.log10(magnitude) / 3)));
	const digits = Math.max(0, 3 * unit - Math.floor(Math.log10(step)));

	return `${(time / 1000 ** unit).toFixed(digits)} ${UNITS[unit]}`;
}

function roundStep(least: number): number {
	const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));

	return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

export function ticksOf(view: Viewport): Tick[] {
	const extraDigits = Math.log10(view.end / view.duration);
	const step = roundStep((MIN_SPACING + 4 * extraDigits) * view.nsPerPixel);
	const first = Math.ceil(view.begin / step);

	return Array.from({ length: Math.ceil(view.end / step) - first }, (_, n) => {
		const time = (first + n) * step;

		return { x: Math.floor(view.xOf(time)), text: formatInstant(time, step, view.end) };
	});
}

/** With a bar that shows which part of the run is in view. */
export function drawAxis(surface: Surface, { view, palette }: Scene, ticks: Tick[]): void {
	const { context, width } = surface;

	context.font = palette.smallFont;
	context.fillStyle = palette.muted;
	for (const { x, text } of ticks)
		if (x + 4 + surface.widthOf(text) < width) context.fillText(text, x + 4, AXIS_HEIGHT / 2 + 2);
	if (!view.isZoomed) return;

	const scale = width / (view.whole.end - view.whole.begin);
	const size = Math.max(6, view.duration * scale);

	context.fillStyle = palette.border;
	context.fillRect(0, 0, width, 3);
	context.fillStyle = palette.accent;
	context.fillRect(Math.min(width - size, (view.begin - view.whole.begin) * scale), 0, size, 3);
}
