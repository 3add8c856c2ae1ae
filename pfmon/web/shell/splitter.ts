// SPDX-License-Identifier: MIT
// The gap between two cards, which the pointer or the arrow keys move.

import { el } from "../dom";

const LEAST_PERCENT = 10;
const MOST_PERCENT = 90;
const STEPS: Record<string, number> = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 };

/** The stylesheet gives `first` its --share, which a double click brings back. */
export function split(
	id: string,
	direction: "row" | "column",
	label: string,
	first: HTMLElement,
	second: HTMLElement,
): HTMLElement {
	const isRow = direction === "row";
	const handle = el("div", {
		class: "splitter",
		role: "separator",
		tabindex: 0,
		"aria-label": label,
		"aria-orientation": isRow ? "vertical" : "horizontal",
	});
	const both = el("div", { id, class: `split ${direction}` }, first, handle, second);

	function percentAt(x: number, y: number): number {
		const box = both.getBoundingClientRect();

		return 100 * (isRow ? (x - box.left) / box.width : (y - box.top) / box.height);
	}

	function presentPercent(): number {
		const box = first.getBoundingClientRect();

		return percentAt(box.right, box.bottom);
	}

	function moveTo(percent: number): void {
		const share = Math.min(Math.max(percent, LEAST_PERCENT), MOST_PERCENT);

		first.style.setProperty("--share", `${share}%`);
		handle.setAttribute("aria-valuenow", share.toFixed());
	}

	let grip = 0;

	handle.addEventListener("pointerdown", (event) => {
		grip = percentAt(event.clientX, event.clientY) - presentPercent();
		handle.setPointerCapture(event.pointerId);
	});
	handle.addEventListener("pointermove", (event) => {
		if (handle.hasPointerCapture(event.pointerId))
			moveTo(percentAt(event.clientX, event.clientY) - grip);
	});
	handle.addEventListener("dblclick", () => first.style.removeProperty("--share"));
	handle.addEventListener("focus", () =>
		handle.setAttribute("aria-valuenow", presentPercent().toFixed()),
	);
	handle.addEventListener("keydown", (event) => {
		if (!(event.key in STEPS)) return;
		moveTo(presentPercent() + STEPS[event.key]);
		event.preventDefault();
		event.stopPropagation();
	});
	return both;
}
