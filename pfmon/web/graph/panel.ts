// SPDX-License-Identifier: MIT
// The overview's graph: of declared dependencies, or else of what was observed.

import "./graph.css";
import type { Report } from "../data";
import { button, el, emptyState, fill } from "../dom";
import type { Page } from "../overview/pages";
import type { SelectionStore } from "../selection";
import { plural } from "../units";
import { Drawing } from "./drawing";
import { MEANINGS, selectionOf, vertexOf } from "./meaning";
import { excerptOf, type Graph, graphsOf, type Vertex } from "./model";
import { Viewport, ZOOM_STEP } from "./viewport";

const ORIGIN = "graph";
const OBSERVED =
	"These edges were observed, and are not dependencies of data. " +
	"pmu_region_reads() and pmu_region_writes() declare those.";

function legend(): HTMLElement {
	const keys = ["isolated", "source", "inner", "sink", "input", "output"];

	return el("div", "legend", ...keys.map((key) => el("span", "", el("i", `swatch ${key}`), key)));
}

function zoomButtons(viewport: Viewport): HTMLElement[] {
	const tool = (text: string, title: string, act: () => void) =>
		button({ class: "button", title, "aria-label": title }, act, text);

	return [
		tool("−", "Zoom out", () => viewport.zoom(1 / ZOOM_STEP)),
		tool("+", "Zoom in", () => viewport.zoom(ZOOM_STEP)),
		tool("Fit", "Show the whole graph", () => viewport.fit()),
	];
}

function extentOf(excerpt: Graph, graph: Graph): string {
	const nodes = plural(graph.vertices.size, "node");
	const edges = plural(graph.edges.length, "edge");

	if (excerpt.vertices.size < graph.vertices.size)
		return `Heaviest ${excerpt.vertices.size} of ${nodes}`;
	if (excerpt.edges.length < graph.edges.length)
		return `Heaviest ${excerpt.edges.length} of ${edges}`;
	return `${nodes}, ${edges}`;
}

class GraphPanel {
	private readonly viewport = new Viewport(() => this.store.select(null, ""));
	private readonly kinds = new Map<Graph, HTMLElement>();
	private readonly caption = el("span", "muted clipped");
	private readonly extent = el("span", "graph-extent muted clipped");
	private drawing?: Drawing;
	private graph: Graph;

	constructor(
		graphs: Graph[],
		private readonly store: SelectionStore,
	) {
		this.graph = graphs[0];
		for (const graph of graphs)
			this.kinds.set(
				graph,
				button("button", () => this.open(graph), MEANINGS[graph.kind].title),
			);
	}

	mount(root: HTMLElement, notes: string[]): void {
		const tools = [this.caption, el("span", "spacer"), ...zoomButtons(this.viewport)];
		const told = notes.join("\n");

		root.append(
			el(
				"div",
				"graph",
				el("div", "toolbar", ...this.kinds.values(), ...tools),
				told && el("p", { class: "notice clipped", title: told }, notes.join("; ")),
				this.viewport.element,
				el("div", "toolbar graph-footer", legend(), el("span", "spacer"), this.extent),
			),
		);
		this.open(this.graph);
		this.store.subscribe((_, origin) => origin === ORIGIN || this.follow());
	}

	private open(graph: Graph): void {
		const isDeclared = graph.kind === "data";

		this.graph = graph;
		for (const [other, tab] of this.kinds) tab.setAttribute("aria-pressed", `${other === graph}`);
		fill(this.caption, MEANINGS[graph.kind].arrow, !isDeclared && " · observed, not declared");
		this.caption.title = isDeclared ? "" : OBSERVED;
		this.draw();
		this.follow();
	}

	private draw(focus?: Vertex): void {
		const excerpt = excerptOf(this.graph, focus);

		this.drawing = new Drawing(excerpt, (vertex) => {
			this.drawing?.highlight(vertex);
			this.store.select(selectionOf(this.graph.kind, vertex), ORIGIN);
		});
		this.viewport.show(this.drawing.element, this.drawing.layout);
		fill(this.extent, extentOf(excerpt, this.graph));
	}

	/** A node that was left out is drawn once it is selected. */
	private follow(): void {
		const vertex = vertexOf(this.graph, this.store.current);

		if (vertex && !this.drawing?.layout.boxes.has(vertex)) this.draw(vertex);
		this.drawing?.highlight(vertex);

		const box = vertex && this.drawing?.layout.boxes.get(vertex);

		if (box) this.viewport.reveal(box);
	}
}

function noGraph(): HTMLElement {
	return emptyState(
		"No graph",
		"Regions declare their data with pmu_region_reads() and pmu_region_writes(). " +
			"Without that, the graph shows the calls, messages and wake-ups of:",
		"pfmon record --calls --mpi --sync",
	);
}

export function graphPage(report: Report, store: SelectionStore): Page {
	const table = report.tables.dependencies;
	const graphs = graphsOf(table);
	// The caption says this of each graph.
	const notes = table?.notes.filter((note) => !note.startsWith("these edges were observed"));

	return {
		name: "Graph",
		hasData: graphs.length > 0,
		mount(root) {
			if (graphs.length > 0) new GraphPanel(graphs, store).mount(root, notes ?? []);
			else fill(root, noGraph());
			return () => {};
		},
	};
}
