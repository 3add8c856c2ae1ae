// SPDX-License-Identifier: MIT
// Draws the threads' lanes.

import type { Counter, Row } from "../data";
import { formatTime } from "../units";
import type { Tick } from "./axis";
import { density, type Shader, type Strip } from "./columns";
import { formatRate } from "./describe";
import { type Band, between, type LaneBox } from "./layout";
import { mix } from "./palette";
import { isOn, type Scene } from "./scene";
import { firstFrom, type Spans } from "./spans";
import type { Surface } from "./surface";

/** A slice shows however little of its pixel it takes. */
const MIN_INK = 0.3;
/** What stays in sight of a slice that a wait lies on. */
const RIM = 3;
const INSET = 4;
const MIN_CAPTION = 30;
const MARK_RADIUS = 4;

interface Stretch {
	left: number;
	right: number;
}

export function paintGround(surface: Surface, ground: number, grid: number, ticks: Tick[]): void {
	surface.line.fill(ground);
	for (const { x } of ticks) surface.line[x] = grid;
}

/** The longest part of a stretch on which no wait lies. */
function clearPart({ left, right }: Stretch, waits: Strip[]): Stretch {
	let best = { left, right: left };

	if (!waits.length) return { left, right };
	for (let x = left, from = left; x <= right; x++) {
		if (x < right && waits.every((strip) => strip.cover[x] < 0.5)) continue;
		if (x - from > best.right - best.left) best = { left: from, right: x };
		from = x + 1;
	}
	return best;
}

/** Lives for one frame. */
export class LanePainter {
	/** What must wait for the second coat. */
	private readonly captions: (() => void)[] = [];
	private readonly tracks: { counter: Counter; rates: Float64Array; band: Band }[] = [];

	constructor(
		private readonly surface: Surface,
		private readonly scene: Scene,
		private readonly shader: Shader,
		private readonly ticks: Tick[],
	) {}

	draw(): void {
		const { surface, scene } = this;
		const { pixels } = scene.palette;

		paintGround(surface, pixels.surface, pixels.grid, this.ticks);
		surface.fillRows(0, surface.height);
		for (const box of between(scene.layout.boxes, scene.scroll, scene.scroll + surface.height))
			this.paintLane(box);
		this.paintCounters();
		surface.showPixels();
		for (const caption of this.captions) caption();
	}

	private paintLane(box: LaneBox): void {
		const { surface, scene } = this;
		const { selection, scroll } = scene;
		const { pixels } = scene.palette;
		const isChosen = !selection?.span && selection?.kind !== "message" && isOn(selection, box.lane);
		const ground = isChosen ? pixels.chosen : pixels.surface;

		paintGround(surface, ground, pixels.grid, this.ticks);
		surface.fillRows(box.top - scroll, box.height);
		for (const band of between(box.bands, scroll, scroll + surface.height)) {
			paintGround(surface, ground, pixels.grid, this.ticks);
			this.paintBand(box, { ...band, top: band.top - scroll }, ground);
		}
		surface.line.fill(pixels.grid);
		surface.fillRows(box.top + box.height - 1 - scroll, 1);
		surface.line.fill(pixels.border);
		if (box.opensRank) surface.fillRows(box.top - 1 - scroll, 1);
	}

	private paintBand(box: LaneBox, band: Band, ground: number): void {
		switch (band.kind) {
			case "slices":
				this.paintSlices(box, band, ground);
				break;
			case "off-cpu":
				this.ink(this.shade(band.row), MIN_INK);
				this.surface.fillRows(band.top, band.height - 1);
				break;
			case "samples":
				this.paintSamples(band.spans, band);
				break;
			case "marks":
				this.captions.push(() => this.drawMarks(band.spans, band.top + band.height / 2));
				break;
			case "counter": {
				const { counter } = band;

				this.tracks.push({
					counter,
					band,
					rates: density([counter], this.scene.view, counter.value),
				});
			}
		}
	}

	private shade(spans: Spans): Strip {
		return this.shader.shade(spans, this.scene.view, this.scene.lit);
	}

	private ink({ label, cover }: Strip, least: number): void {
		const { line } = this.surface;
		const { pixels, lit } = this.scene;

		for (let x = 0; x < line.length; x++) {
			const id = label[x];

			if (id >= 0) line[x] = mix(line[x], pixels[id], lit?.[id] ? 1 : Math.max(least, cover[x]));
		}
	}

	private stretchOf(begin: number, end: number): Stretch {
		const { view } = this.scene;

		return {
			left: Math.max(0, Math.round(view.clampedXOf(begin))),
			right: Math.max(0, Math.min(view.width, Math.round(view.clampedXOf(end)))),
		};
	}

	/** With a seam after each wide slice, so that two of one name are seen to be two. */
	private inkRow(row: Row, strip: Strip, least: number, ground: number): void {
		const { line } = this.surface;

		this.ink(strip, least);
		for (const index of strip.wide) {
			const x = Math.ceil(this.scene.view.xOf(row.end[index])) - 1;

			if (x >= 0 && x < line.length - 1) line[x] = mix(line[x], ground, 0.75);
		}
	}

	private paintSlices({ lane }: LaneBox, band: Band & { kind: "slices" }, ground: number): void {
		const { surface } = this;
		const { palette, lit } = this.scene;
		const waits = band.waits.map((row) => this.shade(row));
		const inkWaits = (least: number) => {
			for (const [n, row] of band.waits.entries()) this.inkRow(row, waits[n], least, ground);
		};

		if (band.row) {
			const strip = this.shade(band.row);

			inkWaits(MIN_INK);
			this.inkRow(band.row, strip, MIN_INK, ground);
			this.captionRow(band.row, strip, waits, band);
		} else {
			const { left, right } = this.stretchOf(lane.begin, lane.end);
			const { running } = palette.pixels;

			surface.line.fill(lit ? palette.faded(running) : running, left, right);
			inkWaits(0);
		}
		surface.fillRows(band.top, RIM);
		if (band.row) inkWaits(0);
		surface.fillRows(band.top + RIM, band.height - RIM - 1);
		for (const [n, row] of band.waits.entries()) this.captionRow(row, waits[n], [], band);
	}

	private captionRow(row: Row, strip: Strip, waits: Strip[], band: Band): void {
		for (const index of strip.wide) {
			const { left, right } = clearPart(this.stretchOf(row.begin[index], row.end[index]), waits);
			const room = right - left - 2 * INSET;

			if (right - left >= MIN_CAPTION)
				this.captions.push(() =>
					this.caption(row, index, left + INSET, band.top + band.height / 2, room),
				);
		}
	}

	/** The name, and then as many of the particulars as fit whole. */
	private caption(row: Row, index: number, x: number, y: number, room: number): void {
		const { surface } = this;
		const { timeline, palette, lit } = this.scene;
		const id = row.label[index];
		const { kind, name } = timeline.labels[id];
		const isOnSeries = kind !== "wait" && (!lit || lit[id]);

		surface.context.font = palette.font;
		surface.context.fillStyle = isOnSeries ? palette.onSeries : palette.text;

		const used = surface.write(name, x, y, room) + 6;

		if (used === 6 || room - used < MIN_CAPTION) return;

		const time = formatTime(row.end[index] - row.begin[index]);
		const waker = kind === "wait" && room > 120 && row.detail(index).wait?.wakerTid;
		const choices = waker ? [`${time}, ended by ${waker}`, time] : [time];
		const text = choices.find((choice) => surface.widthOf(choice) <= room - used);

		surface.context.globalAlpha = 0.68;
		if (text) surface.context.fillText(text, x + used, y);
		surface.context.globalAlpha = 1;
	}

	/** Each is two pixels wide where there is room. */
	private paintSamples(spans: Spans, band: Band): void {
		const strip = this.shade(spans);

		for (let x = strip.label.length - 1; x > 0; x--)
			if (strip.label[x] < 0) strip.label[x] = strip.label[x - 1];
		this.ink(strip, 1);
		this.surface.fillRows(band.top + 1, band.height - 2);
	}

	/** One stands for all that it would hide. */
	private drawMarks({ length, begin, label }: Spans, y: number): void {
		const { context } = this.surface;
		const { view, palette, timeline, lit } = this.scene;

		context.font = palette.smallFont;
		for (
			let i = firstFrom(begin, length, view.begin), next = 0;
			i < length && begin[i] <= view.end;
			i = next
		) {
			const x = view.xOf(begin[i]);

			next = Math.max(i + 1, firstFrom(begin, length, view.timeAt(x + MARK_RADIUS)));

			const room =
				(next < length ? view.clampedXOf(begin[next]) : view.width) - x - 4 * MARK_RADIUS;
			const isFaded = lit && !label.subarray(i, next).some((id) => lit[id]);

			context.globalAlpha = isFaded ? 0.55 : 1;
			context.fillStyle = palette.mark;
			context.beginPath();
			context.moveTo(x, y - MARK_RADIUS);
			context.lineTo(x + MARK_RADIUS, y + MARK_RADIUS);
			context.lineTo(x - MARK_RADIUS, y + MARK_RADIUS);
			context.fill();
			context.fillStyle = palette.text;
			if (room > MIN_CAPTION)
				this.surface.write(timeline.labels[label[i]].name, x + 2 * MARK_RADIUS, y + 1, room);
		}
		context.globalAlpha = 1;
	}

	/** The tracks of one event share a scale, so that threads can be compared. */
	private paintCounters(): void {
		const { surface } = this;
		const { palette } = this.scene;
		const area = mix(palette.pixels.surface, palette.pixels.counter, 0.25);
		const peaks = new Map<string, number>();

		for (const { counter, rates } of this.tracks)
			peaks.set(counter.event, Math.max(peaks.get(counter.event) ?? 0, ...rates));
		for (const { counter, rates, band } of this.tracks) {
			const peak = peaks.get(counter.event) ?? 0;
			const bottom = band.top + band.height - 1;

			rates.forEach((rate, x) => {
				if (rate <= peak * 1e-9) return;

				const top = bottom - 1 - Math.round((rate / peak) * (band.height - 5));

				surface.fillColumn(x, top, top + 1, palette.pixels.counter);
				surface.fillColumn(x, top + 1, bottom, area);
			});
			this.captions.push(() => {
				const text = `0 to ${formatRate(peak, counter.unit)}`;

				surface.context.font = palette.smallFont;
				surface.context.fillStyle = palette.muted;
				surface.context.fillText(
					text,
					surface.width - surface.widthOf(text) - INSET,
					band.top + 12,
				);
			});
		}
	}
}
