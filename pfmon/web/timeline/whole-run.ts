// SPDX-License-Identifier: MIT
// The lane of the whole run: how many threads run, are in MPI, or wait.

import type { Lane, Row, Timeline } from "../data";
import type { Fact } from "../selection";
import { AXIS_HEIGHT } from "./axis";
import { density } from "./columns";
import type { Scene } from "./scene";
import { type Intervals, partOf } from "./spans";
import type { Surface } from "./surface";

const HEIGHT = 28;

export const HEAD_HEIGHT = AXIS_HEIGHT + HEIGHT + 5;

function lifeOf({ begin, end }: Lane): Intervals {
	return { length: 1, begin: Float64Array.of(begin), end: Float64Array.of(end) };
}

function mpiCallsOf({ labels, lanes }: Timeline): Row[] {
	const isMpi = labels.map((label) => label.kind === "mpi");

	if (!isMpi.includes(true)) return [];
	return lanes
		.flatMap((lane) => lane.slices)
		.map((row) => {
			const indices = [];

			for (let i = 0; i < row.length; i++) if (isMpi[row.label[i]]) indices.push(i);
			return partOf(row, indices);
		});
}

export class WholeRun {
	private readonly lives: Intervals[];
	private readonly calls: Intervals[];
	private readonly waits: Intervals[];
	private columns: Float64Array[] = [];

	constructor(timeline: Timeline) {
		this.lives = timeline.lanes.map(lifeOf);
		this.calls = mpiCallsOf(timeline);
		this.waits = timeline.lanes.flatMap((lane) => lane.waits);
	}

	paint(surface: Surface, { view, palette }: Scene): void {
		const { running, mpi, wait } = palette.pixels;

		this.columns = [this.lives, this.calls, this.waits].map((all) => density(all, view));

		const [alive, inMpi, waiting] = this.columns;
		const scale = HEIGHT / Math.max(1, ...alive);
		const yOf = (threads: number) =>
			AXIS_HEIGHT + HEIGHT - Math.round(Math.max(0, threads) * scale);

		for (let x = 0; x < view.width; x++) {
			const belowWaits = yOf(alive[x] - waiting[x]);
			const belowMpi = yOf(alive[x] - waiting[x] - inMpi[x]);

			surface.fillColumn(x, yOf(alive[x]), belowWaits, wait);
			surface.fillColumn(x, belowWaits, belowMpi, mpi);
			surface.fillColumn(x, belowMpi, yOf(0), running);
		}
	}

	/** Of a column, as it was last painted. */
	factsAt(x: number): Fact[] {
		const [alive, inMpi, waiting] = this.columns.map((column) => column[Math.floor(x)] ?? 0);
		const fact = (label: string, threads: number) => ({
			label,
			value: `${Number(Math.max(0, threads).toFixed(1))} of ${Number(alive.toFixed(1))} threads`,
		});

		return [
			fact("Running", alive - inMpi - waiting),
			...(this.calls.length ? [fact("In MPI", inMpi)] : []),
			...(this.waits.length ? [fact("Waiting", waiting)] : []),
		];
	}
}
