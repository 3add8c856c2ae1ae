// SPDX-License-Identifier: MIT
// The table of --view=dependencies as graphs: one for each kind of edge.

import type { Cell, Table, TableRow } from "../data";

export type VertexClass = "isolated" | "source" | "inner" | "sink";
export type EdgeKind = "data" | "message" | "wake-up" | "call" | "sampled-call" | "nesting";

export interface Vertex {
	id: number;
	name: string;
	class: VertexClass;
	time: number | null;
	library: string | null;
	rank: number | null;
	tid: number | null;
	inputs: Edge[];
	outputs: Edge[];
}

export interface Edge {
	from: Vertex;
	to: Vertex;
	count: number;
	bytes: number | null;
	time: number | null;
	data: string | null;
}

/** The heaviest come first. */
export interface Graph {
	kind: EdgeKind;
	vertices: Map<number, Vertex>;
	edges: Edge[];
}

// More than this is slow to lay out, and cannot be read.
const MAX_VERTICES = 40;
const MAX_EDGES = 80;

const numberIn = (cell: Cell): number | null => (typeof cell === "number" ? cell : null);
const textIn = (cell: Cell): string | null => (typeof cell === "string" ? cell : null);

function vertexAt(graph: Graph, row: TableRow, end: "from" | "to"): Vertex {
	const id = Number(row[`${end}_id`]);
	const vertex = graph.vertices.get(id) ?? {
		id,
		name: String(row[end]),
		class: row[`${end}_class`] as VertexClass,
		time: numberIn(row[`${end}_total_ns`]),
		library: textIn(row[`${end}_library`]),
		rank: numberIn(row[`${end}_rank`]),
		tid: numberIn(row[`${end}_tid`]),
		inputs: [],
		outputs: [],
	};

	graph.vertices.set(id, vertex);
	return vertex;
}

function addRow(graph: Graph, row: TableRow): void {
	const from = vertexAt(graph, row, "from");

	if (row.to === null) return;

	const edge = {
		from,
		to: vertexAt(graph, row, "to"),
		count: Number(row.count),
		bytes: numberIn(row.bytes),
		time: numberIn(row.total_ns),
		data: textIn(row.data),
	};

	graph.edges.push(edge);
	edge.from.outputs.push(edge);
	edge.to.inputs.push(edge);
}

export function graphsOf(table: Table | undefined): Graph[] {
	const graphs = new Map<EdgeKind, Graph>();

	for (const row of table?.rows ?? []) {
		const kind = row.kind as EdgeKind;
		const graph = graphs.get(kind) ?? { kind, vertices: new Map(), edges: [] };

		graphs.set(kind, graph);
		addRow(graph, row);
	}
	return [...graphs.values()];
}

/** As much as can be drawn: first `focus` with its neighbours, and then the heaviest. */
export function excerptOf(graph: Graph, focus?: Vertex): Graph {
	const vertices = new Map(focus ? [[focus.id, focus]] : []);
	const edges = new Set<Edge>();

	for (const edge of [...(focus?.inputs ?? []), ...(focus?.outputs ?? []), ...graph.edges]) {
		const added = [...new Set([edge.from, edge.to])].filter((end) => !vertices.has(end.id));

		if (edges.size === MAX_EDGES) break;
		if (vertices.size + added.length > MAX_VERTICES) continue;
		for (const end of added) vertices.set(end.id, end);
		edges.add(edge);
	}
	for (const vertex of graph.vertices.values())
		if (vertices.size < MAX_VERTICES && vertex.class === "isolated")
			vertices.set(vertex.id, vertex);
	return { kind: graph.kind, vertices, edges: [...edges] };
}
