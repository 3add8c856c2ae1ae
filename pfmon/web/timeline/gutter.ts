// SPDX-License-Identifier: MIT
// The lanes' names, at the left.

import type { Lane } from "../data";
import { button, el, fill } from "../dom";
import type { Selection } from "../selection";
import { describeRank, describeThread, threadName } from "./describe";
import type { Band, LaneBox, Layout } from "./layout";
import { isOn } from "./scene";

export interface GutterActions {
	select(selection: Selection): void;
	showLevels(lane: Lane, levels: number): void;
}

function placed<E extends HTMLElement>(element: E, top: number, height: number): E {
	element.style.top = `${top}px`;
	element.style.height = element.style.lineHeight = `${height}px`;
	return element;
}

function nameOf(band: Band): string | null {
	if (band.kind !== "counter")
		return band.kind === "marks" || band.kind === "samples" ? band.kind : null;

	const { event, status } = band.counter;

	return status === "exact" ? event : `${event} (${status})`;
}

export class Gutter {
	readonly element = el("div", "timeline-gutter");
	private entries: [Lane, HTMLElement][] = [];

	constructor(private readonly actions: GutterActions) {}

	show({ boxes, height }: Layout): void {
		this.entries = boxes.map((box) => [box.lane, this.entryOf(box)]);
		this.element.style.height = `${height}px`;
		fill(this.element);
		for (const [, entry] of this.entries) this.element.append(entry);
	}

	mark(selection: Selection | null): void {
		for (const [lane, entry] of this.entries)
			entry.classList.toggle("chosen", isOn(selection, lane));
	}

	private entryOf(box: LaneBox): HTMLElement {
		const [first, ...others] = box.bands;
		const entry = el("div", { class: "timeline-lane", "data-tid": box.lane.tid });

		entry.append(placed(this.titleOf(box), first.top - box.top, first.height));
		for (const band of others) {
			const name = nameOf(band);

			if (name)
				entry.append(
					placed(
						el("div", { class: "timeline-band clipped", title: name }, name),
						band.top - box.top,
						band.height,
					),
				);
		}
		return placed(entry, box.top, box.height);
	}

	private titleOf({ lane, levels, opensRank }: LaneBox): HTMLElement {
		const { select, showLevels } = this.actions;
		const { rank } = lane;
		const isOpen = levels === lane.slices.length;
		const opener = button(
			{ class: "timeline-opener", "aria-expanded": String(isOpen), "aria-label": "Nested slices" },
			() => showLevels(lane, isOpen ? 1 : lane.slices.length),
		);

		opener.disabled = lane.slices.length < 2;
		return el(
			"div",
			"timeline-title",
			opener,
			rank !== null &&
				button(
					opensRank ? "timeline-rank" : "timeline-rank repeated",
					() => select(describeRank(rank)),
					`rank ${rank}`,
				),
			button(
				{ class: "timeline-thread", title: threadName(lane) },
				() => select(describeThread(lane)),
				el("span", "clipped", lane.name || "thread"),
				el("span", "muted", String(lane.tid)),
			),
		);
	}
}
