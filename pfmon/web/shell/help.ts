// SPDX-License-Identifier: MIT
// Lists the keys and gestures.

import { el } from "../dom";
import "./help.css";
import { iconButton } from "./icons";

/** Keys with spaces between them, and what they do. */
type Shortcut = [keys: string, action: string];

const SHORTCUTS: Record<string, Shortcut[]> = {
	Everywhere: [
		["Esc", "Clear the selection"],
		["[ ]", "The previous or next selection"],
		["t", "Light or dark"],
		["?", "This help"],
	],
	"Between panels": [
		["Drag ← →", "Resize"],
		["Double-click", "Restore the size"],
	],
	Timeline: [
		["w s Wheel", "Zoom in or out"],
		["a d Drag", "Pan"],
		["↑ ↓", "Scroll the lanes"],
		["Shift+drag", "Zoom to a range"],
		["f Double-click", "Zoom to the selection"],
		["0", "The whole run"],
		["/", "Search"],
		["n Shift+n", "The next or previous match"],
		[", .", "Fewer or more levels"],
		["c", "Counter tracks"],
	],
	Graph: [
		["Drag ← → ↑ ↓", "Pan"],
		["Wheel + -", "Zoom"],
		["0", "The whole graph"],
		["Click Enter", "A node's inputs and outputs"],
	],
};

function listShortcuts([title, shortcuts]: [string, Shortcut[]]): HTMLElement {
	const lines = shortcuts.flatMap(([keys, action]) => [
		el("dt", "", ...keys.split(" ").map((key) => el("kbd", "", key))),
		el("dd", "", action),
	]);

	return el("section", "", el("h3", "", title), el("dl", "", ...lines));
}

export function showHelp(): void {
	const dialog: HTMLDialogElement = el(
		"dialog",
		{ id: "help", "aria-label": "Keyboard and mouse" },
		el(
			"div",
			"toolbar",
			el("h2", "spacer", "Keyboard and mouse"),
			iconButton("close", "Close", () => dialog.close()),
		),
		el("div", "shortcuts", ...Object.entries(SHORTCUTS).map(listShortcuts)),
	);

	// A click on the backdrop has the dialog itself as its target.
	dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
	dialog.addEventListener("keydown", (event) => event.stopPropagation());
	dialog.addEventListener("close", () => dialog.remove());
	document.body.append(dialog);
	dialog.showModal();
}
