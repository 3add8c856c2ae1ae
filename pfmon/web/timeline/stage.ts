// SPDX-License-Identifier: MIT
// The part of the panel that is drawn: the axis, the whole run and the lanes.

import type { Lane, Timeline } from "../data";
import { el } from "../dom";
import type { Selection } from "../selection";
import { formatCount, formatTime } from "../units";
import { Arrows } from "./arrows";
import { drawAxis, ticksOf } from "./axis";
import { Shader } from "./columns";
import { describeMessage } from "./describe";
import { Gutter } from "./gutter";
import { LanePainter, paintGround } from "./lanes";
import { layOut, type Shape, shapeFor } from "./layout";
import { drawOutline, locate } from "./outline";
import { Palette } from "./palette";
import { pick } from "./pick";
import { isOn, type Scene } from "./scene";
import { Surface } from "./surface";
import { Viewport } from "./viewport";
import { HEAD_HEIGHT, WholeRun } from "./whole-run";

export class Stage {
	readonly element = el("div", { class: "timeline-stage", tabindex: 0, "aria-label": "Timeline" });
	readonly scroller = el("div", { class: "timeline-scroller", tabindex: -1 });
	readonly head = new Surface();
	readonly body = new Surface();
	readonly scene: Scene;
	readonly wholeRun: WholeRun;
	/** Follows the panel's size until the reader changes it. */
	shape: Shape;
	private isShapeChosen = false;
	private readonly gutter: Gutter;
	private readonly arrows: Arrows;
	private readonly shader: Shader;
	private readonly extent = el("div", "timeline-extent muted");
	private readonly remark = el("div", "timeline-remark badge");
	private frame = 0;

	constructor(
		timeline: Timeline,
		select: (selection: Selection) => void,
		private readonly onReshape: () => void,
	) {
		this.scene = {
			timeline,
			view: new Viewport({ begin: timeline.begin, end: timeline.end }),
			layout: { boxes: [], height: 0 },
			scroll: 0,
			palette: new Palette(),
			selection: null,
			lit: null,
			pixels: new Int32Array(),
		};
		this.shape = shapeFor(timeline.lanes, 0);
		this.wholeRun = new WholeRun(timeline);
		this.arrows = new Arrows(timeline.messages);
		this.shader = new Shader(timeline.labels.length);
		this.gutter = new Gutter({
			select,
			showLevels: (lane, levels) => this.showLevels(lane, levels),
		});

		const corner = el("div", "timeline-corner", this.extent, el("strong", "", "Whole run"));

		this.scroller.append(this.gutter.element);
		this.element.classList.toggle(
			"ranked",
			timeline.lanes.some((lane) => lane.rank !== null),
		);
		this.element.append(
			el("div", "timeline-head", corner, this.head.canvas),
			el("div", "timeline-body", this.body.canvas, this.scroller, this.remark),
		);
		this.scroller.addEventListener("scroll", () => this.redraw());
		new ResizeObserver(() => this.resize()).observe(this.element);
	}

	reshape(change: Partial<Shape>): void {
		this.shape = { ...this.shape, ...change };
		this.isShapeChosen = true;
		this.arrange();
		this.redraw();
	}

	showLevels(lane: Lane, levels: number): void {
		this.reshape({ exceptions: new Map(this.shape.exceptions).set(lane, levels) });
	}

	highlight(selection: Selection | null, lit: Uint8Array | null): void {
		Object.assign(this.scene, { selection, lit, pixels: new Int32Array() });
		this.gutter.mark(selection);
		this.redraw();
	}

	retheme(): void {
		Object.assign(this.scene, { palette: new Palette(), pixels: new Int32Array() });
		this.redraw();
	}

	/** Brings the selection into sight. */
	reveal(): void {
		const { selection, view, layout } = this.scene;
		const target =
			locate(this.scene)?.band ?? layout.boxes.find(({ lane }) => isOn(selection, lane))?.bands[0];
		const { scrollTop, clientHeight } = this.scroller;

		if (selection?.span) view.reveal(selection.span);
		if (target && (target.top < scrollTop || target.top + target.height > scrollTop + clientHeight))
			this.scroller.scrollTop = target.top - clientHeight / 3;
		this.redraw();
	}

	/** At a point of the lanes' canvas. */
	pick(x: number, y: number): Selection | null {
		const message = this.arrows.at(x, y);

		if (message !== undefined) return describeMessage(this.scene.timeline, message);
		return pick(this.scene, x, y + this.scene.scroll);
	}

	redraw(): void {
		this.frame ||= requestAnimationFrame(() => this.draw());
	}

	private resize(): void {
		if (!this.isShapeChosen)
			this.shape = shapeFor(this.scene.timeline.lanes, this.scroller.clientHeight);
		this.arrange();
		this.draw();
	}

	private arrange(): void {
		const { scene, scroller } = this;

		scene.layout = layOut(scene.timeline.lanes, this.shape, scroller.clientHeight);
		this.gutter.show(scene.layout);
		this.gutter.mark(scene.selection);
		scene.view.width = Math.max(1, scroller.clientWidth - this.gutter.element.offsetWidth);
		this.onReshape();
	}

	private draw(): void {
		const started = performance.now();
		const { scene, head, body, arrows } = this;
		const { view, palette } = scene;

		cancelAnimationFrame(this.frame);
		this.frame = 0;
		if (!scene.layout.boxes.length) return;
		if (!scene.pixels.length) scene.pixels = palette.pixelsOf(scene.timeline.labels, scene.lit);
		scene.scroll = Math.round(this.scroller.scrollTop);
		head.resize(view.width, HEAD_HEIGHT - 1);
		body.resize(view.width, Math.max(1, this.scroller.clientHeight));

		const ticks = ticksOf(view);

		paintGround(head, palette.pixels.surface, palette.pixels.border, ticks);
		head.fillRows(0, head.height);
		this.wholeRun.paint(head, scene);
		head.showPixels();
		drawAxis(head, scene, ticks);
		new LanePainter(body, scene, this.shader, ticks).draw();
		arrows.draw(body, scene);
		drawOutline(body, scene);

		this.extent.textContent = `${formatTime(view.duration)} in view`;
		this.remark.hidden = arrows.drawn.length === arrows.nrInView;
		this.remark.textContent = `${arrows.drawn.length} of ${formatCount(arrows.nrInView)} messages drawn: zoom in for all`;
		// For tests and benchmarks, which cannot read a canvas.
		Object.assign(this.element.dataset, {
			begin: view.begin,
			end: view.end,
			frameMs: performance.now() - started,
		});
	}
}
