// SPDX-License-Identifier: MIT
// Ties the marks of a chart to the selection, in both directions.

import type { Fact, Selection, SelectionStore } from "../selection";
import { hideTooltip, showTooltip } from "../tooltip";

const ORIGIN = "overview";

/** Whether a mark that stands for `subject` is part of what was `chosen`, or is where that happened. */
function matches(subject: Selection, chosen: Selection): boolean {
	const sameRank = subject.rank === chosen.rank;

	if (subject.kind === "thread") return subject.tid === chosen.tid && sameRank;
	if (subject.kind === "rank") return sameRank;
	if (subject.kind !== chosen.kind) return false;
	if (subject.kind === "message") return sameRank && subject.peerRank === chosen.peerRank;
	if (
		subject.tid !== undefined &&
		chosen.tid !== undefined &&
		(subject.tid !== chosen.tid || !sameRank)
	)
		return false;
	return subject.name === chosen.name;
}

export class Picker {
	private readonly subjects = new WeakMap<Element, Selection>();

	constructor(
		private readonly root: HTMLElement,
		private readonly store: SelectionStore,
	) {
		store.subscribe((_, origin) => this.refresh(origin !== ORIGIN));
	}

	/** Gives `mark` a tooltip. With a subject, a click selects that. */
	bind(mark: HTMLElement, title: string, facts: Fact[], subject?: Selection): void {
		mark.addEventListener("mousemove", (event) => showTooltip(event, title, facts));
		mark.addEventListener("mouseleave", hideTooltip);
		if (!subject) return;
		mark.setAttribute("aria-pressed", "false");
		mark.addEventListener("click", () => this.store.select(subject, ORIGIN));
		this.subjects.set(mark, subject);
	}

	/** After drawing, and whenever the selection changes. */
	refresh(reveals = false): void {
		const chosen = this.store.current;

		for (const mark of this.root.querySelectorAll("[aria-pressed]")) {
			const subject = this.subjects.get(mark);

			if (subject) mark.setAttribute("aria-pressed", String(!!chosen && matches(subject, chosen)));
		}
		if (reveals)
			this.root.querySelector('.chart [aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
	}
}
