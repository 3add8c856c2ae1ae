// SPDX-License-Identifier: MIT
// Reads the report, and gives each panel its place.

import "./theme.css";
import "./widgets.css";
import type { Report } from "./data";
import { loadReport } from "./decode";
import { emptyState, fill } from "./dom";
import { mountFindings } from "./overview/findings";
import { mountOverview } from "./overview/overview";
import { SelectionStore } from "./selection";
import { mountHeader, mountNotes } from "./shell/header";
import { listenToKeys } from "./shell/keys";
import { layOut, type Regions } from "./shell/layout";
import { mountSidebar } from "./shell/sidebar";
import { mountSource } from "./source/panel";
import { followSystemTheme } from "./theme";
import { mountTimeline } from "./timeline/panel";

type Mount = (root: HTMLElement, report: Report, store: SelectionStore) => void;

/** What takes room from the cards comes first, so that they are drawn once, at their final size. */
const PANELS: [keyof Regions, Mount][] = [
	["header", mountHeader],
	["notes", mountNotes],
	["findings", mountFindings],
	["overview", mountOverview],
	["timeline", mountTimeline],
	["sidebar", mountSidebar],
	["source", mountSource],
];

/** A panel that fails says so, and leaves the others standing. */
function mountPanels(report: Report): void {
	const regions = layOut(document.body);
	const store = new SelectionStore();

	for (const [region, mount] of PANELS) {
		try {
			mount(regions[region], report, store);
		} catch (error) {
			console.error(error);
			fill(regions[region], emptyState("This panel could not be drawn", String(error)));
		}
	}
	listenToKeys(store);
}

async function main(): Promise<void> {
	const waiting = document.body.appendChild(emptyState("Reading the report…"));

	followSystemTheme();
	try {
		const report = await loadReport();

		waiting.remove();
		mountPanels(report);
		document.body.dataset.state = "ready";
	} catch (error) {
		console.error(error);
		fill(document.body, emptyState("This report cannot be read", String(error)));
		document.body.dataset.state = "failed";
	}
}

main();
