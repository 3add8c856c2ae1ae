// SPDX-License-Identifier: MIT
// The part of dagre that is used; its package has no types.

declare module "dagre" {
	/** layout() fills in the positions, which are those of the centres. */
	interface Box {
		width: number;
		height: number;
		x?: number;
		y?: number;
	}

	interface Route extends Box {
		labelpos: "c";
		points?: { x: number; y: number }[];
	}

	interface Settings {
		rankdir: "LR";
		nodesep: number;
		edgesep: number;
		ranksep: number;
		width?: number;
		height?: number;
	}

	namespace graphlib {
		class Graph {
			setGraph(settings: Settings): void;
			setNode(name: string, box: Box): void;
			setEdge(from: string, to: string, route: Route): void;
		}
	}

	function layout(graph: graphlib.Graph): void;
}
