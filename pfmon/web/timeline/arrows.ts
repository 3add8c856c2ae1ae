// SPDX-License-Identifier: MIT
// Messages, as arrows from lane to lane.

import type { Messages } from "../data";
import { formatBytes } from "../units";
import { anchorOf } from "./layout";
import { isOn, type Scene } from "./scene";
import { firstFrom } from "./spans";
import type { Surface } from "./surface";

/** More would hide the slices. */
const MAX_ARROWS = 300;
const MAX_CAPTIONED = 48;
const HEAD = 6;
const REACH = 3;
const CAPTION_HEIGHT = 14;

export interface Line {
	x0: number;
	y0: number;
	x1: number;
	y1: number;
}

interface Arrow extends Line {
	index: number;
	isChosen: boolean;
}

export function drawArrow(
	context: CanvasRenderingContext2D,
	{ x0, y0, x1, y1 }: Line,
	head = HEAD,
): void {
	const angle = Math.atan2(y1 - y0, x1 - x0);

	context.beginPath();
	context.moveTo(x0, y0);
	context.lineTo(x1, y1);
	context.stroke();
	context.beginPath();
	context.moveTo(x1, y1);
	for (const side of [-0.45, 0.45])
		context.lineTo(x1 - head * Math.cos(angle + side), y1 - head * Math.sin(angle + side));
	context.fill();
}

/** Cuts off what lies far to either side, where a canvas would lose precision. */
function trimmed({ x0, y0, x1, y1 }: Line, width: number): Line {
	const [from, to] = [x0, x1].map((x) => Math.max(-2 * HEAD, Math.min(width + 2 * HEAD, x)));
	const slope = x0 === x1 ? 0 : (y1 - y0) / (x1 - x0);

	return { x0: from, y0: y0 + (from - x0) * slope, x1: to, y1: y1 + (to - x1) * slope };
}

function distance({ x0, y0, x1, y1 }: Line, x: number, y: number): number {
	const [dx, dy] = [x1 - x0, y1 - y0];
	const along = Math.max(
		0,
		Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)),
	);

	return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
}

/** From 0 to 1, evenly and in no rhythm that a program's messages could share. */
function lotOf(index: number): number {
	return (Math.imul(index, 0x9e3779b1) >>> 0) / 2 ** 32;
}

export class Arrows {
	/** In view at the last frame, drawn or not. */
	nrInView = 0;
	drawn: Arrow[] = [];
	/** The latest end of any message up to each. */
	private readonly horizon: Float64Array;

	constructor(private readonly messages: Messages) {
		let latest = 0;

		this.horizon = messages.received.map((received, i) => {
			latest = Math.max(latest, received, messages.sent[i]);
			return latest;
		});
	}

	at(x: number, y: number): number | undefined {
		const near = this.drawn.filter((arrow) => distance(arrow, x, y) <= REACH);

		return near.sort((a, b) => distance(a, x, y) - distance(b, x, y))[0]?.index;
	}

	draw(surface: Surface, scene: Scene): void {
		const { context } = surface;
		const { palette } = scene;

		this.drawn = this.choose(scene).map((index) => this.arrowOf(index, scene));

		const isCrowded = this.drawn.length > MAX_CAPTIONED;
		const chosen = this.drawn.filter((arrow) => arrow.isChosen);

		context.fillStyle = context.strokeStyle = palette.text;
		context.globalAlpha = chosen.length ? 0.2 : isCrowded ? 0.45 : 0.8;
		for (const arrow of this.drawn) drawArrow(context, arrow, isCrowded ? HEAD - 2 : HEAD);
		context.globalAlpha = 1;
		context.lineWidth = 1.75;
		for (const arrow of chosen) drawArrow(context, arrow, HEAD + 2);
		context.lineWidth = 1;

		const captioned = chosen.length ? chosen : this.drawn;

		if (captioned.length <= MAX_CAPTIONED) this.caption(surface, scene, captioned);
	}

	/** By lot, so that the same ones stay while the view moves. */
	private choose({ view, selection }: Scene): number[] {
		const { length, sent, received } = this.messages;
		const { begin } = view;
		const first = firstFrom(this.horizon, length, begin);
		const last = firstFrom(sent, length, view.end + 1);
		const selected = selection?.kind === "message" ? selection.span?.begin : undefined;
		const indices = [];
		let nrInView = 0;

		for (let i = first; i < last; i++) if (received[i] >= begin || sent[i] >= begin) nrInView++;
		this.nrInView = nrInView;

		const share = MAX_ARROWS / nrInView;

		for (let i = first; i < last; i++)
			if ((lotOf(i) < share || sent[i] === selected) && (received[i] >= begin || sent[i] >= begin))
				indices.push(i);
		return indices;
	}

	private arrowOf(index: number, { view, layout, scroll, selection }: Scene): Arrow {
		const { messages } = this;
		const [from, to] = [layout.boxes[messages.from[index]], layout.boxes[messages.to[index]]];
		const [sent, received] = [messages.sent[index], messages.received[index]];
		const line = {
			x0: view.xOf(sent),
			y0: anchorOf(from, sent + 0.5) - scroll,
			x1: view.xOf(received),
			y1: anchorOf(to, received - 0.5) - scroll,
		};
		const isChosen =
			selection?.kind === "message" &&
			isOn(selection, from.lane) &&
			selection.peerRank === to.lane.rank &&
			(!selection.span || selection.span.begin === Math.min(sent, received));

		return { ...trimmed(line, view.width), index, isChosen };
	}

	/** Size and tag, at the middle of each arrow that leaves room for them. */
	private caption(surface: Surface, { palette }: Scene, arrows: Arrow[]): void {
		const { context } = surface;
		const taken: { x: number; y: number; width: number }[] = [];

		context.font = palette.smallFont;
		for (const { index, x0, y0, x1, y1 } of arrows) {
			const text = `${formatBytes(this.messages.bytes[index])}, tag ${this.messages.tag[index]}`;
			const width = Math.ceil(surface.widthOf(text)) + 8;
			const x = Math.round(Math.max(0, Math.min(surface.width - width, (x0 + x1) / 2 + 4)));
			const y = Math.round((y0 + y1 - CAPTION_HEIGHT) / 2);
			const collides = taken.some(
				(other) =>
					Math.abs(other.y - y) < 3 * CAPTION_HEIGHT &&
					other.x < x + 2 * width &&
					x < other.x + 2 * other.width,
			);

			if (collides) continue;
			taken.push({ x, y, width });
			context.fillStyle = palette.border;
			context.fillRect(x, y, width, CAPTION_HEIGHT);
			context.fillStyle = palette.surface;
			context.fillRect(x + 1, y + 1, width - 2, CAPTION_HEIGHT - 2);
			context.fillStyle = palette.text;
			context.fillText(text, x + 4, y + CAPTION_HEIGHT / 2 + 0.5);
		}
	}
}
