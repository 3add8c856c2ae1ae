// SPDX-License-Identifier: MIT
// Pans and zooms a drawing, by mouse and keyboard.

import { isTyping, svg } from "../dom";
import type { Layout, Point } from "./layout";

const MARGIN = 16;
const KEY_STEP = 60;
const DRAG_THRESHOLD = 4;
const MIN_SCALE = 0.05;
const MAX_SCALE = 4;
const MIN_LEGIBLE_SCALE = 0.65;
const MAX_FITTED_SCALE = 1.2;

export const ZOOM_STEP = 1.3;

/** Along one axis: centres all of `length` in `room`, or else `hub` as far as the ends allow. */
function offset(room: number, length: number, hub: number): number {
	if (length <= room - 2 * MARGIN) return (room - length) / 2;
	return Math.max(room - MARGIN - length, Math.min(room / 2 - hub, MARGIN));
}

export class Viewport {
	private readonly stage = svg("g", "graph-stage");
	readonly element = svg("svg", { class: "graph-canvas", tabindex: 0 }, this.stage);
	private content = { width: 1, height: 1, hub: { x: 0, y: 0 } };
	private x = 0;
	private y = 0;
	private scale = 1;
	/** Until the reader moves it, the drawing follows the panel's size. */
	private isMoved = false;

	constructor(onBackgroundClick: () => void) {
		new ResizeObserver(() => this.isMoved || this.fit(MIN_LEGIBLE_SCALE)).observe(this.element);
		this.element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
		this.element.addEventListener("keydown", (event) => this.onKey(event));
		this.followDrags(onBackgroundClick);
	}

	show(drawing: SVGElement, layout: Layout): void {
		this.stage.replaceChildren(drawing);
		this.content = layout;
		this.fit(MIN_LEGIBLE_SCALE);
	}

	/** What is too large even at `least` is shown around its hub. */
	fit(least = MIN_SCALE): void {
		const { width, height } = this.element.getBoundingClientRect();
		const whole = Math.min(
			(width - 2 * MARGIN) / this.content.width,
			(height - 2 * MARGIN) / this.content.height,
		);
		const scale = Math.max(least, Math.min(whole, MAX_FITTED_SCALE));

		this.place(
			offset(width, scale * this.content.width, scale * this.content.hub.x),
			offset(height, scale * this.content.height, scale * this.content.hub.y),
			scale,
		);
		this.isMoved = false;
	}

	/** `around` is in the panel's pixels, and stays where it is. */
	zoom(factor: number, around: Point = this.centre()): void {
		const scale = Math.max(MIN_SCALE, Math.min(this.scale * factor, MAX_SCALE));
		const ratio = scale / this.scale;

		this.place(
			around.x - (around.x - this.x) * ratio,
			around.y - (around.y - this.y) * ratio,
			scale,
		);
	}

	/** Brings a point of the drawing to the centre, unless it is in sight. */
	reveal(point: Point): void {
		const centre = this.centre();
		const dx = centre.x - this.x - point.x * this.scale;
		const dy = centre.y - this.y - point.y * this.scale;

		if (centre.x && (Math.abs(dx) > centre.x - MARGIN || Math.abs(dy) > centre.y - MARGIN))
			this.pan(dx, dy);
	}

	private centre(): Point {
		const { width, height } = this.element.getBoundingClientRect();

		return { x: width / 2, y: height / 2 };
	}

	private place(x: number, y: number, scale: number): void {
		[this.x, this.y, this.scale] = [x, y, scale];
		this.isMoved = true;
		this.stage.setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
	}

	private pan(dx: number, dy: number): void {
		this.place(this.x + dx, this.y + dy, this.scale);
	}

	private onWheel(event: WheelEvent): void {
		const { left, top } = this.element.getBoundingClientRect();
		const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);

		event.preventDefault();
		this.zoom(ZOOM_STEP ** (-pixels / 120), { x: event.clientX - left, y: event.clientY - top });
	}

	private onKey(event: KeyboardEvent): void {
		const actions: Record<string, (() => void) | undefined> = {
			ArrowLeft: () => this.pan(KEY_STEP, 0),
			ArrowRight: () => this.pan(-KEY_STEP, 0),
			ArrowUp: () => this.pan(0, KEY_STEP),
			ArrowDown: () => this.pan(0, -KEY_STEP),
			"+": () => this.zoom(ZOOM_STEP),
			"=": () => this.zoom(ZOOM_STEP),
			"-": () => this.zoom(1 / ZOOM_STEP),
			"0": () => this.fit(),
		};
		const action = actions[event.key];

		if (!action || isTyping(event)) return;
		event.preventDefault();
		event.stopPropagation();
		action();
	}

	/** Capturing the pointer only once it has moved leaves a plain click to the nodes. */
	private followDrags(onBackgroundClick: () => void): void {
		let last: Point | null = null;
		let isDragging = false;

		this.element.addEventListener("pointerdown", (event) => {
			last = { x: event.clientX, y: event.clientY };
			isDragging = false;
		});
		this.element.addEventListener("pointermove", (event) => {
			if (event.buttons !== 1) last = null;
			if (!last) return;

			const [dx, dy] = [event.clientX - last.x, event.clientY - last.y];

			if (!isDragging && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
			isDragging = true;
			last = { x: event.clientX, y: event.clientY };
			this.element.setPointerCapture(event.pointerId);
			this.pan(dx, dy);
		});
		this.element.addEventListener("click", (event) => {
			if (!isDragging && event.target === this.element) onBackgroundClick();
		});
	}
}
