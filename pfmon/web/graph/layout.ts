// SPDX-License-Identifier: MIT
// Where dagre puts the nodes and edges.

import * as dagre from "dagre";
import { formatTime } from "../units";
import { edgeLabel } from "./meaning";
import type { Edge, Graph, Vertex } from "./model";

export interface Point {
	x: number;
	y: number;
}

/** Its point is its centre. */
export interface Box extends Point {
	width: number;
	height: number;
	label: string;
}

/** Its box is its label's. */
export interface Route extends Box {
	points: Point[];
}

export interface Layout {
	width: number;
	height: number;
	/** The node with the most edges. */
	hub: Point;
	boxes: Map<Vertex, Box>;
	routes: Map<Edge, Route>;
}

const MAX_LABEL = 28;
const LOOP_HEIGHT = 16;
const ruler = document.createElement("canvas").getContext("2d");

function shortened(text: string): string {
	const characters = [...text];

	return characters.length > MAX_LABEL ? `${characters.slice(0, MAX_LABEL - 1).join("")}…` : text;
}

/** The fonts are those of graph.css. */
function widthOf(text: string, font: string): number {
	if (!ruler) return 8 * text.length;
	ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
	return ruler.measureText(text).width;
}

export function captionOf(vertex: Vertex): string {
	if (vertex.time !== null) return formatTime(vertex.time);
	return vertex.tid !== null && vertex.rank !== null ? `rank ${vertex.rank}` : "";
}

function boxOf(vertex: Vertex): Box {
	const label = shortened(vertex.name);
	const caption = captionOf(vertex);
	const width = Math.max(widthOf(label, "600 12px"), widthOf(caption, "10.5px")) + 22;

	return { x: 0, y: 0, width, height: caption ? 38 : 28, label };
}

function routeOf(text: string): Route & { labelpos: "c" } {
	const label = shortened(text);
	const width = widthOf(label, "10.5px") + 6;

	return { x: 0, y: 0, width, height: 14, label, labelpos: "c", points: [] };
}

/** dagre's own loops are lopsided. */
function loopAbove(box: Box, route: Route): void {
	const top = box.y - box.height / 2;

	route.x = box.x;
	route.y = top - LOOP_HEIGHT - 6;
	route.points = [
		{ x: box.x + 9, y: top },
		{ x: box.x + 13, y: top - LOOP_HEIGHT },
		{ x: box.x - 13, y: top - LOOP_HEIGHT },
		{ x: box.x - 9, y: top },
	];
}

/** The point on the side of `box` that faces `next`, nearer to the corner for a steeper edge. */
function portOf(box: Box, next: Point): Point {
	const reach = box.height / 2 - 6;

	return {
		x: box.x + (Math.sign(next.x - box.x) * box.width) / 2,
		y: box.y + reach * Math.tanh((next.y - box.y) / 50),
	};
}

/** Joins the nodes' sides, and runs level through the label. */
function refine({ points, x, y, width }: Route, from?: Box, to?: Box): void {
	if (!from || !to) return;

	const middle = points.findIndex((point) => point.x === x);
	const half = (Math.sign(to.x - from.x) * width) / 2;

	if (middle > 0) points.splice(middle, 1, { x: x - half, y }, { x: x + half, y });
	points[0] = portOf(from, points[1]);
	points[points.length - 1] = portOf(to, points[points.length - 2]);
}

function hubOf(boxes: Map<Vertex, Box>): Point {
	const degree = (vertex: Vertex) => vertex.inputs.length + vertex.outputs.length;

	return [...boxes].reduce((best, next) => (degree(next[0]) > degree(best[0]) ? next : best))[1];
}

export function layOut(graph: Graph): Layout {
	const plan = new dagre.graphlib.Graph();
	const size = { width: 0, height: 0, nodesep: 12, edgesep: 4, ranksep: 52 };
	const settings = { ...size, rankdir: "LR" as const };
	const boxes = new Map([...graph.vertices.values()].map((one) => [one, boxOf(one)]));
	const routes = new Map(graph.edges.map((one) => [one, routeOf(edgeLabel(graph.kind, one))]));
	const loops = graph.edges.filter((edge) => edge.from === edge.to);
	const headroom = LOOP_HEIGHT + 12;

	plan.setGraph(settings);
	for (const [vertex, box] of boxes) {
		if (loops.some((edge) => edge.from === vertex)) box.height += 2 * headroom;
		plan.setNode(String(vertex.id), box);
	}
	for (const [edge, route] of routes)
		if (edge.from !== edge.to) plan.setEdge(String(edge.from.id), String(edge.to.id), route);
	dagre.layout(plan);
	for (const edge of loops) {
		const [box, route] = [boxes.get(edge.from), routes.get(edge)];

		if (!box || !route) continue;
		box.height -= 2 * headroom;
		loopAbove(box, route);
	}
	for (const [edge, route] of routes)
		if (edge.from !== edge.to) refine(route, boxes.get(edge.from), boxes.get(edge.to));
	return { width: settings.width, height: settings.height, hub: hubOf(boxes), boxes, routes };
}
