// SPDX-License-Identifier: MIT
// A graph in SVG, which can highlight one node with its inputs and outputs.

import { svg } from "../dom";
import type { Fact } from "../selection";
import { hideTooltip, showTooltip } from "../tooltip";
import { type Box, captionOf, type Layout, layOut, type Point, type Route } from "./layout";
import { edgeFacts, selectionOf } from "./meaning";
import type { Edge, Graph, Vertex } from "./model";

const ARROW = 7;

const at = (point: Point): string => `${point.x.toFixed(1)},${point.y.toFixed(1)}`;

/** Level at each point, so that it passes through its label and meets the nodes squarely. */
function curveThrough(points: Point[]): string {
	const steps = points.slice(1).map((to, i) => {
		const x = (points[i].x + to.x) / 2;

		return `C${at({ x, y: points[i].y })} ${at({ x, y: to.y })} ${at(to)}`;
	});

	return `M${at(points[0])}${steps.join("")}`;
}

/** The line stops where its head begins.  `angle` is in degrees, clockwise from the right. */
function shapeOf(edge: Edge, { points }: Route): { line: string; angle: number } {
	const [before, tip] = points.slice(-2);
	const direction = Math.sign(tip.x - before.x);

	if (edge.from === edge.to)
		return { line: `M${at(points[0])}C${points.slice(1).map(at).join(" ")}`, angle: 78 };
	return {
		line: curveThrough([...points.slice(0, -1), { x: tip.x - direction * ARROW, y: tip.y }]),
		angle: direction < 0 ? 180 : 0,
	};
}

function explain(element: SVGElement, title: string, facts: () => Fact[]): void {
	element.addEventListener("pointermove", (event) => showTooltip(event, title, facts()));
	element.addEventListener("pointerleave", hideTooltip);
}

function drawEdge(edge: Edge, route: Route): SVGGElement {
	const { line, angle } = shapeOf(edge, route);
	const tip = route.points[route.points.length - 1];

	return svg(
		"g",
		"graph-edge",
		svg("path", { class: "line", d: line }),
		svg("path", {
			class: "head",
			d: `M0,0L${-ARROW - 1},-3.5v7z`,
			transform: `translate(${at(tip)}) rotate(${angle})`,
		}),
		svg("text", { x: route.x, y: route.y }, route.label),
	);
}

function drawVertex(vertex: Vertex, { x, y, width, height, label }: Box): SVGGElement {
	const caption = captionOf(vertex);

	return svg(
		"g",
		{
			class: `graph-node ${vertex.class}`,
			transform: `translate(${at({ x, y })})`,
			role: "button",
			tabindex: 0,
			"aria-label": vertex.name,
		},
		svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 6 }),
		svg("text", { class: "name", y: caption ? -7 : 0 }, label),
		caption && svg("text", { y: 8 }, caption),
	);
}

export class Drawing {
	readonly layout: Layout;
	readonly element = svg("g");
	private readonly vertices = new Map<Vertex, SVGGElement>();
	private readonly edges = new Map<Edge, SVGGElement>();

	constructor(graph: Graph, choose: (vertex: Vertex) => void) {
		this.layout = layOut(graph);
		for (const [edge, route] of this.layout.routes) {
			const drawn = drawEdge(edge, route);

			explain(drawn, `${edge.from.name} → ${edge.to.name}`, () => edgeFacts(graph.kind, edge));
			this.edges.set(edge, drawn);
		}
		for (const [vertex, box] of this.layout.boxes) {
			const drawn = drawVertex(vertex, box);

			explain(drawn, vertex.name, () => selectionOf(graph.kind, vertex).facts ?? []);
			drawn.addEventListener("click", () => choose(vertex));
			drawn.addEventListener("keydown", (event) => {
				if (event.key === "Enter" || event.key === " ") choose(vertex);
			});
			this.vertices.set(vertex, drawn);
		}
		this.element.append(...this.edges.values(), ...this.vertices.values());
	}

	highlight(chosen: Vertex | undefined): void {
		const inputs = new Set(chosen?.inputs.map((edge) => edge.from));
		const outputs = new Set(chosen?.outputs.map((edge) => edge.to));

		this.element.classList.toggle("graph-focused", chosen !== undefined);
		for (const [vertex, { classList }] of this.vertices) {
			classList.toggle("chosen", vertex === chosen);
			classList.toggle("input", inputs.has(vertex));
			classList.toggle("output", outputs.has(vertex));
		}
		for (const [edge, { classList }] of this.edges) {
			classList.toggle("input", edge.to === chosen);
			classList.toggle("output", edge.from === chosen);
		}
	}
}
