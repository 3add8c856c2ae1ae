// SPDX-License-Identifier: MIT
// Drawn here, since no font can be relied on to have them.

import { button, svg } from "../dom";

const PATHS = {
	logo: "M2.5 3.5h7M5.5 8h8M3.5 12.5h5",
	theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 3v10M12 4v8",
	help: "M5.5 6a2.5 2.5 0 1 1 3.8 2.1C8.5 8.6 8 9 8 10M8 12.7v.1",
	close: "M4 4l8 8M12 4l-8 8",
	back: "M10 3.5 5.5 8l4.5 4.5",
	forward: "M6 3.5 10.5 8 6 12.5",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
	return svg(
		"svg",
		{ class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" },
		svg("path", { d: PATHS[name] }),
	);
}

export function iconButton(name: IconName, label: string, onClick: () => void): HTMLButtonElement {
	const attributes = {
		class: "icon-button",
		title: label,
		"aria-label": label,
		"data-action": name,
	};

	return button(attributes, onClick, icon(name));
}
