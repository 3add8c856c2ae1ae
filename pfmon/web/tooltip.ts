// SPDX-License-Identifier: MIT
// The page's one tooltip.

import { el, fill } from "./dom";
import type { Fact } from "./selection";

const GAP = 14;
const tooltip = el("div", { id: "tooltip", role: "tooltip", hidden: true });

/** After the pointer if there is room, and otherwise before it. */
function beside(pointer: number, size: number, room: number): number {
	return pointer + GAP + size <= room ? pointer + GAP : Math.max(0, pointer - GAP - size);
}

export function showTooltip(at: MouseEvent, title: string, facts: Fact[] = []): void {
	const lines = facts.flatMap((fact) => [el("dt", "", fact.label), el("dd", "", fact.value)]);

	fill(tooltip, el("strong", "", title), lines.length > 0 && el("dl", "", ...lines));
	if (!tooltip.isConnected) document.body.append(tooltip);
	tooltip.hidden = false;

	const x = beside(at.clientX, tooltip.offsetWidth, innerWidth);
	const y = beside(at.clientY, tooltip.offsetHeight, innerHeight);

	tooltip.style.transform = `translate(${x}px, ${y}px)`;
}

export function hideTooltip(): void {
	tooltip.hidden = true;
}
