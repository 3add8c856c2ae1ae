// SPDX-License-Identifier: MIT
// The overview's tabs. Each is built when it is first shown.

import type { Report } from "../data";
import { button, el, fill } from "../dom";
import { graphPage } from "../graph/panel";
import type { SelectionStore } from "../selection";
import { destinationOf, firstDestination } from "./findings";
import { flameTab } from "./flame";
import { memoryTab } from "./memory";
import { mpiTab } from "./mpi";
import { type Page, pageOf } from "./pages";
import { eventsTab, heapTab, timeTab } from "./top";
import { waitingTab } from "./waiting";
import "./overview.css";

const TABS = [timeTab, waitingTab, flameTab, eventsTab, mpiTab, memoryTab, heapTab];

const ARROWS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };

class Tabs {
	readonly list = el("div", { class: "overview-tabs", role: "tablist", "aria-label": "Overview" });
	readonly panels: HTMLElement[];
	private readonly buttons: HTMLElement[];
	private readonly mounted: ((chart?: string) => void)[] = [];

	constructor(private readonly pages: Page[]) {
		this.buttons = pages.map((page, index) => this.tabButton(page, index));
		this.panels = pages.map(({ name }) =>
			el("div", { class: "overview-page", role: "tabpanel", "aria-label": name }),
		);
		fill(this.list, ...this.buttons);
	}

	private tabButton(page: Page, index: number): HTMLElement {
		const attributes = {
			class: page.hasData ? "tab" : "tab vacant",
			role: "tab",
			"data-tab": page.name,
		};
		const made = button(attributes, () => this.show(index), page.name);

		made.addEventListener("keydown", (event) => {
			const step = ARROWS[event.key];

			if (!step) return;

			const next = (index + step + this.pages.length) % this.pages.length;

			event.stopPropagation();
			this.show(next);
			this.buttons[next].focus();
		});
		return made;
	}

	show(shown: number, chart?: string): void {
		for (const [index, tab] of this.buttons.entries()) {
			tab.setAttribute("aria-selected", String(index === shown));
			tab.tabIndex = index === shown ? 0 : -1;
			this.panels[index].hidden = index !== shown;
		}
		this.mounted[shown] ??= this.pages[shown].mount(this.panels[shown]);
		this.mounted[shown](chart);
	}
}

export function mountOverview(root: HTMLElement, report: Report, store: SelectionStore): void {
	const pages = [...TABS.map((tab) => pageOf(tab(report), store)), graphPage(report, store)];
	const tabs = new Tabs(pages);
	const indexOf = (name?: string) => pages.findIndex((page) => page.name === name && page.hasData);
	const first = firstDestination(report);
	const candidates = [indexOf(first?.tab), pages.findIndex((page) => page.hasData), 0];

	fill(root, el("div", "toolbar", tabs.list), ...tabs.panels);
	tabs.show(candidates.find((index) => index >= 0) ?? 0, first?.chart);
	store.subscribe((_, origin) => {
		const destination = destinationOf(origin);
		const index = indexOf(destination?.tab);

		if (index >= 0) tabs.show(index, destination?.chart);
	});
}
