// SPDX-License-Identifier: MIT
// Explains the colours and signs that stand for no name.

import type { Kind, Timeline } from "../data";
import { el, swatch } from "../dom";

export function legendOf({ labels, messages, thinning }: Timeline): HTMLElement {
	const has = (kind: Kind) => labels.some((label) => label.kind === kind);
	const entry = (sign: HTMLElement, text: string) => el("span", "", sign, text);

	return el(
		"div",
		"legend timeline-legend",
		thinning && el("span", { class: "badge warning", title: thinning }, "thinned"),
		el("span", "", "Threads:"),
		entry(swatch("var(--timeline-running)"), "running"),
		has("mpi") && entry(swatch("var(--timeline-mpi)"), "in MPI"),
		has("wait") && entry(swatch("var(--wait)"), "waiting"),
		has("off-cpu") && entry(el("span", "swatch timeline-off-cpu"), "off CPU"),
		has("mark") && entry(el("span", "swatch timeline-mark"), "mark"),
		messages.length > 0 && el("span", "", "→ message"),
	);
}
