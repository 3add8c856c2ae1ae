// SPDX-License-Identifier: MIT
// The mouse on the stage.

import { el } from "../dom";
import type { Selection } from "../selection";
import { hideTooltip, showTooltip } from "../tooltip";
import { formatTime } from "../units";
import { formatInstant } from "./axis";
import { summarise } from "./describe";
import type { Stage } from "./stage";

/** A press that moves less is a click. */
const SLACK = 4;
/** So many pixels of the wheel double the scale. */
const WHEEL_DOUBLING = 200;
const WHEEL_LINE = 32;

/** On the lanes' canvas: the names are at x < 0, and the axis at y < 0. */
interface Point {
	x: number;
	y: number;
}

interface Drag {
	from: Point;
	last: Point;
	choosesRange: boolean;
	hasMoved: boolean;
}

export class Pointer {
	private drag: Drag | null = null;
	private readonly range = el("div", { class: "timeline-range", hidden: true });

	constructor(
		private readonly stage: Stage,
		private readonly select: (selection: Selection | null) => void,
	) {}

	listen(): void {
		const { element } = this.stage;

		element.append(this.range);
		element.addEventListener("pointerdown", (event) => this.press(event));
		element.addEventListener("pointermove", (event) => this.move(event));
		element.addEventListener("pointerup", (event) => this.release(event));
		element.addEventListener("pointercancel", () => this.endDrag());
		element.addEventListener("pointerleave", hideTooltip);
		element.addEventListener("dblclick", (event) => this.fit(event));
		element.addEventListener("wheel", (event) => this.turn(event), { passive: false });
	}

	private pointOf(event: MouseEvent): Point {
		const { left, top } = this.stage.body.canvas.getBoundingClientRect();

		return { x: event.clientX - left, y: event.clientY - top };
	}

	private isOnPlot({ x }: Point): boolean {
		return x >= 0 && x < this.stage.scene.view.width;
	}

	private pick(at: Point): Selection | null {
		return this.isOnPlot(at) && at.y >= 0 ? this.stage.pick(at.x, at.y) : null;
	}

	private press(event: PointerEvent): void {
		const at = this.pointOf(event);

		if (event.button !== 0 || !this.isOnPlot(at)) return;
		this.drag = { from: at, last: at, choosesRange: event.shiftKey || at.y < 0, hasMoved: false };
		this.stage.element.setPointerCapture(event.pointerId);
		hideTooltip();
	}

	private move(event: PointerEvent): void {
		const { stage } = this;
		const drag = this.drag;
		const at = this.pointOf(event);

		if (!drag) {
			this.hover(event, at);
			return;
		}
		drag.hasMoved ||= Math.hypot(at.x - drag.from.x, at.y - drag.from.y) >= SLACK;
		if (!drag.hasMoved) return;
		if (drag.choosesRange) {
			this.showRange(...this.edges(drag, at));
		} else {
			stage.element.style.cursor = "grabbing";
			stage.scene.view.pan(drag.last.x - at.x);
			stage.scroller.scrollTop += drag.last.y - at.y;
			stage.redraw();
		}
		drag.last = at;
	}

	private edges({ from }: Drag, to: Point): [number, number] {
		const x = Math.max(0, Math.min(this.stage.scene.view.width, to.x));

		return [Math.min(from.x, x), Math.max(from.x, x)];
	}

	private showRange(left: number, right: number): void {
		this.range.hidden = false;
		this.range.style.marginLeft = `${left}px`;
		this.range.style.width = `${right - left}px`;
		this.range.textContent = formatTime((right - left) * this.stage.scene.view.nsPerPixel);
	}

	private release(event: PointerEvent): void {
		const { stage } = this;
		const drag = this.drag;
		const { view } = stage.scene;

		this.endDrag();
		if (drag && !drag.hasMoved) {
			this.select(this.pick(drag.from));
		} else if (drag?.choosesRange) {
			const [left, right] = this.edges(drag, this.pointOf(event));

			if (right - left >= SLACK) view.show({ begin: view.timeAt(left), end: view.timeAt(right) });
			stage.redraw();
		}
	}

	private endDrag(): void {
		this.drag = null;
		this.range.hidden = true;
		this.stage.element.style.cursor = "";
	}

	private hover(event: MouseEvent, at: Point): void {
		const { element, scene, wholeRun } = this.stage;
		const isOnHead = at.y < 0 && this.isOnPlot(at);
		const found = this.pick(at);

		element.style.cursor = found ? "pointer" : isOnHead ? "col-resize" : "";
		if (found) showTooltip(event, found.name, summarise(found));
		else if (isOnHead)
			showTooltip(
				event,
				formatInstant(scene.view.timeAt(at.x), Math.max(1, scene.view.nsPerPixel)),
				wholeRun.factsAt(at.x),
			);
		else hideTooltip();
	}

	private fit(event: MouseEvent): void {
		const { view } = this.stage.scene;
		const at = this.pointOf(event);
		const span = this.pick(at)?.span;

		if (span) view.fit(span);
		else if (this.isOnPlot(at)) view.show(view.whole);
		this.stage.redraw();
	}

	/** Over the names it is left to scroll them. */
	private turn(event: WheelEvent): void {
		const { view } = this.stage.scene;
		const at = this.pointOf(event);
		const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
		const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];

		if (!this.isOnPlot(at)) return;
		event.preventDefault();
		hideTooltip();
		if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) view.pan(dx || dy);
		else view.zoom(2 ** (-dy / WHEEL_DOUBLING), at.x);
		this.stage.redraw();
	}
}
