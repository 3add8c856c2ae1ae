// SPDX-License-Identifier: MIT
// A canvas that is painted in two coats: areas as pixels, and then text and lines over them.

import { el } from "../dom";

/** Narrower than any letter that matters, to spare measuring what cannot fit. */
const MIN_LETTER = 3;

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
	return canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
}

export class Surface {
	readonly canvas = el("canvas");
	readonly context = contextOf(this.canvas);
	width = 1;
	height = 1;
	/** Scratch, for fillRows(). */
	line = new Int32Array(1);
	private readonly undercoat = contextOf(el("canvas"));
	private image = new ImageData(1, 1);
	private pixels = new Int32Array(1);
	private ratio = 0;

	resize(width: number, height: number): void {
		if (width === this.width && height === this.height && devicePixelRatio === this.ratio) return;
		this.width = this.undercoat.canvas.width = width;
		this.height = this.undercoat.canvas.height = height;
		this.ratio = devicePixelRatio;
		this.canvas.width = Math.round(width * this.ratio);
		this.canvas.height = Math.round(height * this.ratio);
		this.canvas.style.width = `${width}px`;
		this.canvas.style.height = `${height}px`;
		this.image = new ImageData(width, height);
		this.pixels = new Int32Array(this.image.data.buffer);
		this.line = new Int32Array(width);
		this.context.scale(this.ratio, this.ratio);
		this.context.imageSmoothingEnabled = false;
		this.context.textBaseline = "middle";
	}

	/** Repeats `line` from `top` down. */
	fillRows(top: number, height: number): void {
		for (let y = Math.max(0, top); y < Math.min(this.height, top + height); y++)
			this.pixels.set(this.line, y * this.width);
	}

	fillColumn(x: number, top: number, bottom: number, pixel: number): void {
		for (let y = Math.max(0, top); y < Math.min(this.height, bottom); y++)
			this.pixels[y * this.width + x] = pixel;
	}

	/** Ends the first coat. */
	showPixels(): void {
		if (this.ratio === 1) {
			this.context.putImageData(this.image, 0, 0);
		} else {
			this.undercoat.putImageData(this.image, 0, 0);
			this.context.drawImage(this.undercoat.canvas, 0, 0);
		}
	}

	widthOf(text: string): number {
		return this.context.measureText(text).width;
	}

	/** Writes as much of `text` as fits into `room`, and returns the width that it took. */
	write(text: string, x: number, y: number, room: number): number {
		let shown = text.slice(0, room / MIN_LETTER);
		let kept = shown.length;
		let width = this.widthOf(shown);

		while (width > room) {
			kept = Math.min(kept - 1, Math.floor((kept * room) / width));
			if (kept < 3) return 0;
			shown = `${text.slice(0, kept)}…`;
			width = this.widthOf(shown);
		}
		this.context.fillText(shown, x, y);
		return width;
	}
}
