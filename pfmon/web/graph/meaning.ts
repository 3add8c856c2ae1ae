// SPDX-License-Identifier: MIT
// What each kind of graph is called, and what its nodes and edges stand for.

import type { Fact, Selection, SelectionKind } from "../selection";
import { formatBytes, formatTime, plural } from "../units";
import type { Edge, EdgeKind, Graph, Vertex } from "./model";

interface Meaning {
	title: string;
	arrow: string;
	vertex: SelectionKind;
	unit: string;
	input: string;
	output: string;
}

const CALLS = { vertex: "function", input: "Called by", output: "Calls" } as const;

export const MEANINGS: Record<EdgeKind, Meaning> = {
	data: {
		title: "Declared dependencies",
		arrow: "writer → reader",
		vertex: "region",
		unit: "read",
		input: "Reads from",
		output: "Read by",
	},
	message: {
		title: "Messages",
		arrow: "sender → receiver",
		vertex: "rank",
		unit: "message",
		input: "Receives from",
		output: "Sends to",
	},
	"wake-up": {
		title: "Wake-ups",
		arrow: "waker → waiter",
		vertex: "thread",
		unit: "wake-up",
		input: "Woken by",
		output: "Wakes",
	},
	call: { ...CALLS, title: "Calls", arrow: "caller → callee", unit: "call" },
	"sampled-call": { ...CALLS, title: "Sampled calls", arrow: "caller → callee", unit: "sample" },
	nesting: {
		title: "Nesting",
		arrow: "outer → inner region",
		vertex: "region",
		unit: "call",
		input: "Inside",
		output: "Contains",
	},
};

const MAX_LISTED = 8;

export function edgeLabel(kind: EdgeKind, edge: Edge): string {
	if (edge.data !== null) return edge.data;
	if (edge.bytes !== null) return formatBytes(edge.bytes);
	if (kind === "wake-up") return formatTime(edge.time ?? 0);
	return plural(edge.count, MEANINGS[kind].unit);
}

export function edgeFacts(kind: EdgeKind, edge: Edge): Fact[] {
	const facts = [{ label: "Count", value: plural(edge.count, MEANINGS[kind].unit) }];

	if (edge.data !== null) facts.push({ label: "Data", value: edge.data });
	if (edge.bytes !== null) facts.push({ label: "Size", value: formatBytes(edge.bytes) });
	if (edge.time !== null)
		facts.push({ label: kind === "wake-up" ? "Waited" : "Time", value: formatTime(edge.time) });
	return facts;
}

function linkTo(kind: EdgeKind, vertex: Vertex): Selection {
	const { name, rank, tid } = vertex;

	return { kind: MEANINGS[kind].vertex, name, rank: rank ?? undefined, tid: tid ?? undefined };
}

function neighbourFacts(kind: EdgeKind, label: string, edges: Edge[], end: "from" | "to"): Fact[] {
	const facts: Fact[] = edges.slice(0, MAX_LISTED).map((edge, i) => ({
		label: i ? "" : label,
		value: `${edge[end].name} (${edgeLabel(kind, edge)})`,
		link: linkTo(kind, edge[end]),
	}));

	if (edges.length > MAX_LISTED)
		facts.push({ label: "", value: `and ${edges.length - MAX_LISTED} more` });
	return facts;
}

export function selectionOf(kind: EdgeKind, vertex: Vertex): Selection {
	return {
		...linkTo(kind, vertex),
		facts: [
			{ label: "Node", value: vertex.class },
			...neighbourFacts(kind, MEANINGS[kind].input, vertex.inputs, "from"),
			...neighbourFacts(kind, MEANINGS[kind].output, vertex.outputs, "to"),
		],
	};
}

function standsFor(kind: SelectionKind, vertex: Vertex, selection: Selection): boolean {
	if (kind === "rank") return vertex.rank === selection.rank;
	if (kind === "thread")
		return vertex.tid === selection.tid && vertex.rank === (selection.rank ?? vertex.rank);
	return (
		vertex.name === selection.name &&
		kind === (selection.kind === "sample" ? "function" : selection.kind)
	);
}

export function vertexOf(graph: Graph, selection: Selection | null): Vertex | undefined {
	const kind = MEANINGS[graph.kind].vertex;

	return [...graph.vertices.values()].find((one) => selection && standsFor(kind, one, selection));
}
