// SPDX-License-Identifier: MIT
// The timeline: its toolbar and keys, and its part in the selection.

import type { Report, Timeline } from "../data";
import { button, el, emptyState, isTyping } from "../dom";
import type { Selection, SelectionStore } from "../selection";
import { onThemeChange } from "../theme";
import { hideTooltip } from "../tooltip";
import { formatCount } from "../units";
import { deepest } from "./layout";
import { legendOf } from "./legend";
import { Pointer } from "./pointer";
import { labelsOf, Search } from "./search";
import { Stage } from "./stage";
import "./timeline.css";

const ORIGIN = "timeline";
const ZOOM_STEP = 1.5;
/** Of the width. */
const PAN_STEP = 0.15;
const SCROLL_STEP = 48;

function tool(name: string, title: string, action: () => void, text: string): HTMLButtonElement {
	return button({ class: `button timeline-${name}`, title, "aria-label": title }, action, text);
}

class Panel {
	private readonly stage: Stage;
	private readonly search: Search;
	private readonly maxLevels: number;
	private readonly field = el("input", {
		type: "search",
		placeholder: "Search  /",
		"aria-label": "Search the timeline",
	});
	private readonly matches = el("span", { class: "timeline-matches muted", "aria-live": "polite" });
	private readonly levels = el("span", "timeline-levels muted");
	private readonly fewer = tool("fewer", "Fewer levels (,)", () => this.addLevels(-1), "‹");
	private readonly more = tool("more", "More levels (.)", () => this.addLevels(1), "›");
	private readonly counters = tool(
		"counters",
		"Counter tracks (C)",
		() => this.toggleCounters(),
		"Counters",
	);

	constructor(
		private readonly timeline: Timeline,
		private readonly store: SelectionStore,
	) {
		this.stage = new Stage(
			timeline,
			(selection) => this.select(selection),
			() => this.showShape(),
		);
		this.search = new Search(timeline);
		this.maxLevels = deepest(timeline.lanes);
	}

	mount(root: HTMLElement): void {
		root.append(this.toolbar(), this.stage.element);
		new Pointer(this.stage, (selection) => this.select(selection)).listen();
		this.field.addEventListener("input", () => this.lookFor());
		this.field.addEventListener("keydown", (event) => this.hearField(event));
		document.addEventListener("keydown", (event) => this.hearKey(event, root));
		onThemeChange(() => this.stage.retheme());
		this.store.subscribe((selection, origin) => {
			this.highlight();
			if (selection && origin !== ORIGIN) this.stage.reveal();
		});
	}

	private toolbar(): HTMLElement {
		const group = (...members: HTMLElement[]) => el("div", "timeline-group", ...members);

		this.counters.disabled = !this.timeline.lanes.some((lane) => lane.counters.length);
		if (this.counters.disabled)
			this.counters.title = "No counts over time: record regions or calls with -e EVENT";
		return el(
			"div",
			"toolbar timeline-toolbar",
			el("h2", "", "Timeline"),
			legendOf(this.timeline),
			this.matches,
			this.field,
			this.maxLevels > 1 && group(this.fewer, this.levels, this.more),
			this.counters,
			group(
				tool("out", "Zoom out (S)", () => this.zoom(1 / ZOOM_STEP), "−"),
				tool("in", "Zoom in (W)", () => this.zoom(ZOOM_STEP), "+"),
				tool("all", "Show the whole run (0)", () => this.zoom(0), "All"),
			),
		);
	}

	private select(selection: Selection | null): void {
		this.store.select(selection, ORIGIN);
	}

	private highlight(): void {
		const selection = this.store.current;

		this.stage.highlight(selection, this.search.lit ?? labelsOf(this.timeline.labels, selection));
	}

	private showShape(): void {
		const { levels, showsCounters } = this.stage.shape;

		this.levels.textContent = `Level ${levels} of ${this.maxLevels}`;
		this.fewer.disabled = levels === 1;
		this.more.disabled = levels === this.maxLevels;
		this.counters.setAttribute("aria-pressed", String(showsCounters && !this.counters.disabled));
	}

	private addLevels(more: number): void {
		const levels = Math.max(1, Math.min(this.maxLevels, this.stage.shape.levels + more));

		this.stage.reshape({ levels, exceptions: new Map() });
	}

	private toggleCounters(): void {
		this.stage.reshape({ showsCounters: !this.stage.shape.showsCounters });
	}

	/** About the selection, if that is in view. 0 shows everything. */
	private zoom(factor: number): void {
		const { view, selection } = this.stage.scene;
		const x = selection?.span ? view.xOf((selection.span.begin + selection.span.end) / 2) : -1;

		if (factor) view.zoom(factor, x >= 0 && x <= view.width ? x : undefined);
		else view.show(view.whole);
		this.stage.redraw();
	}

	private pan(direction: number): void {
		const { view } = this.stage.scene;

		view.pan(direction * PAN_STEP * view.width);
		this.stage.redraw();
	}

	private fit(): void {
		const { view, selection } = this.stage.scene;

		if (selection?.span) view.fit(selection.span);
		this.stage.reveal();
	}

	private lookFor(): void {
		this.search.lookFor(this.field.value);
		this.showMatches();
		this.highlight();
	}

	private showMatches(): void {
		const { lit, ordinal, total } = this.search;
		const text = ordinal
			? `${formatCount(ordinal)} of ${formatCount(total)}`
			: `${formatCount(total)} found`;

		this.matches.textContent = lit ? text : "";
	}

	private goToMatch(direction: 1 | -1): void {
		const match = this.search.step(direction);
		const { exceptions, levels } = this.stage.shape;

		if (!match) return;
		if (match.levels > (exceptions.get(match.lane) ?? levels))
			this.stage.showLevels(match.lane, match.levels);
		this.showMatches();
		this.select(match.selection);
		this.stage.reveal();
	}

	private hearField(event: KeyboardEvent): void {
		if (event.key === "Enter") this.goToMatch(event.shiftKey ? -1 : 1);
		if (event.key !== "Escape") return;
		this.field.value = "";
		this.lookFor();
		this.stage.element.focus();
	}

	/** The arrows are left to another panel that has the focus. */
	private hearKey(event: KeyboardEvent, root: HTMLElement): void {
		const { target } = event;
		const isElsewhere =
			target instanceof Element && target !== document.body && !root.contains(target);
		const action = this.actionOf(event);

		if (!action || isTyping(event) || event.defaultPrevented) return;
		if (isElsewhere && event.key.startsWith("Arrow")) return;
		event.preventDefault();
		hideTooltip();
		action();
	}

	private actionOf({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
		const bindings: [string[], () => void][] = [
			[["w", "+", "="], () => this.zoom(ZOOM_STEP)],
			[["s", "-"], () => this.zoom(1 / ZOOM_STEP)],
			[["0"], () => this.zoom(0)],
			[["a", "arrowleft"], () => this.pan(-1)],
			[["d", "arrowright"], () => this.pan(1)],
			[["arrowup"], () => this.stage.scroller.scrollBy(0, -SCROLL_STEP)],
			[["arrowdown"], () => this.stage.scroller.scrollBy(0, SCROLL_STEP)],
			[["f"], () => this.fit()],
			[["/"], () => this.field.focus()],
			[["n"], () => this.goToMatch(shiftKey ? -1 : 1)],
			[[","], () => this.addLevels(-1)],
			[["."], () => this.addLevels(1)],
			[["c"], () => this.toggleCounters()],
		];

		return bindings.find(([keys]) => keys.includes(key.toLowerCase()))?.[1];
	}
}

export function mountTimeline(
	root: HTMLElement,
	{ timeline }: Report,
	store: SelectionStore,
): void {
	if (timeline.lanes.length) {
		new Panel(timeline, store).mount(root);
		return;
	}
	root.append(
		el("div", "toolbar", el("h2", "", "Timeline")),
		emptyState(
			"Nothing was recorded over time",
			"Regions, marks, samples and the calls of pfmon trace are shown here. These add waits and messages:",
			"pfmon record --sync --mpi",
		),
	);
}
