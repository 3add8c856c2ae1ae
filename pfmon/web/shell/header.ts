// SPDX-License-Identifier: MIT
// What ran, where and for how long, and whether the recording can be trusted.

import type { Report, Run } from "../data";
import { el, fill } from "../dom";
import { toggleTheme } from "../theme";
import { formatCount, formatTime } from "../units";
import "./header.css";
import { showHelp } from "./help";
import { icon, iconButton } from "./icons";

function figure(value: string, label: string): HTMLElement {
	return el("span", "figure", el("strong", "", value), ` ${label}`);
}

function amount(count: number, noun: string): HTMLElement | false {
	return count > 0 && figure(formatCount(count), count === 1 ? noun : `${noun}s`);
}

function warnings(run: Run): HTMLElement[] {
	const texts = [
		run.integrity !== "complete" && `${run.integrity} recording`,
		run.signal
			? `ended by signal ${run.signal}`
			: run.exitStatus && `exit status ${run.exitStatus}`,
		run.isFiltered && "filtered",
	];

	return texts.flatMap((text) => (text ? [el("span", "badge warning", text)] : []));
}

export function mountHeader(root: HTMLElement, { run, timeline }: Report): void {
	const title = run.command || run.path;

	fill(
		root,
		el("span", "brand", icon("logo"), "pfmon"),
		el("h1", { class: "clipped mono", title }, title),
		...warnings(run),
		el("span", "spacer"),
		el(
			"span",
			"figures",
			run.elapsed > 0 && figure(formatTime(run.elapsed), "elapsed"),
			amount(run.nrRanks, "rank"),
			amount(timeline.lanes.length, "thread"),
			run.host !== "" && el("span", "figure clipped", "on ", el("strong", "", run.host)),
		),
		iconButton("theme", "Light or dark (t)", toggleTheme),
		iconButton("help", "Keyboard and mouse (?)", showHelp),
	);
}

export function mountNotes(root: HTMLElement, { run }: Report): void {
	const notes = run.notes.map((note) => el("li", "", note));

	if (notes.length === 0) return;
	root.classList.toggle("grave", run.integrity !== "complete");
	fill(
		root,
		el("strong", "", notes.length === 1 ? "Note" : `${notes.length} notes`),
		el("ul", "", ...notes),
	);
}
