// SPDX-License-Identifier: MIT
// The stretch of time on show, and its pixels.

import type { Span } from "../selection";

const MIN_DURATION = 10;
const MARGIN = 0.1;

export class Viewport {
	begin: number;
	end: number;
	width = 1;

	constructor(readonly whole: Span) {
		this.begin = whole.begin;
		this.end = whole.end;
	}

	get duration(): number {
		return this.end - this.begin;
	}

	get nsPerPixel(): number {
		return this.duration / this.width;
	}

	get isZoomed(): boolean {
		return this.begin > this.whole.begin || this.end < this.whole.end;
	}

	xOf(time: number): number {
		return (time - this.begin) / this.nsPerPixel;
	}

	/** For what may lie so far outside that a canvas would lose precision. */
	clampedXOf(time: number): number {
		return Math.max(-2, Math.min(this.width + 2, this.xOf(time)));
	}

	timeAt(x: number): number {
		return this.begin + x * this.nsPerPixel;
	}

	show({ begin, end }: Span): void {
		const duration = Math.max(MIN_DURATION, end - begin);

		this.begin = Math.max(this.whole.begin, Math.min(begin, this.whole.end - duration));
		this.end = Math.min(this.whole.end, this.begin + duration);
	}

	/** Above 1 it magnifies. What is at `x` stays there. */
	zoom(factor: number, x = this.width / 2): void {
		const duration = Math.max(MIN_DURATION, this.duration / factor);
		const begin = this.timeAt(x) - (duration * x) / this.width;

		this.show({ begin, end: begin + duration });
	}

	pan(pixels: number): void {
		this.show({ begin: this.timeAt(pixels), end: this.timeAt(pixels + this.width) });
	}

	/** Fills the view with `span`. An instant has no size, and so is approached by a step. */
	fit(span: Span): void {
		const duration = span.end - span.begin;

		this.centre(span, duration ? duration * (1 + 2 * MARGIN) : this.duration / 4);
	}

	/** Moves only if `span` is out of sight, or too thin to see. */
	reveal(span: Span): void {
		const duration = span.end - span.begin;

		if (duration > 0 && duration < 3 * this.nsPerPixel) this.centre(span, 30 * duration);
		else if (span.end < this.begin || span.begin > this.end) this.centre(span, this.duration);
	}

	private centre(span: Span, duration: number): void {
		const middle = (span.begin + span.end) / 2;
		const half = Math.max(MIN_DURATION, duration) / 2;

		this.show({ begin: middle - half, end: middle + half });
	}
}
