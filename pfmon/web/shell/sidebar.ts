// SPDX-License-Identifier: MIT
// Details of the selection, or else of the run.

import type { Report } from "../data";
import { type Child, el, fill } from "../dom";
import type { Fact, Selection, SelectionKind, SelectionStore } from "../selection";
import { formatCount, formatTime } from "../units";
import { iconButton } from "./icons";
import { type Follow, listCounts, listFacts, listShares, section } from "./sections";
import "./sidebar.css";
import { sharesOf, totalsOf } from "./totals";

const KIND_NAMES: Record<SelectionKind, string> = {
	function: "Function",
	region: "Region",
	call: "MPI call",
	wait: "Wait",
	message: "Message",
	mark: "Mark",
	sample: "Sample",
	thread: "Thread",
	rank: "Rank",
	memory: "Memory",
	data: "Data",
};

function subject(kind: string, name: string): HTMLElement {
	return el("div", "subject", el("h3", "", kind), el("p", "name mono", name));
}

function runFacts({ run, timeline }: Report): Fact[] {
	const date = new Date(run.dateMs);
	const values = {
		Elapsed: run.elapsed && formatTime(run.elapsed),
		"Exit status": run.exitStatus?.toString(),
		Started: run.dateMs && date.toJSON()?.replace(/T(.*)\..*/, " $1 UTC"),
		Host: run.host,
		Processor: run.cpu,
		CPUs: run.nrCpus && formatCount(run.nrCpus),
		Kernel: run.kernel,
		Recording: run.path,
		Integrity: run.integrity,
		Slices: timeline.nrSlices && formatCount(timeline.nrSlices),
		"Recorded by": run.writer,
	};

	return Object.entries(values).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

function describeRun(report: Report): Child[] {
	return [
		subject("The run", report.run.command || report.run.path),
		section("Counts", listCounts(report.run.totals)),
		section(null, listFacts(runFacts(report))),
	];
}

function describeSelection(report: Report, selection: Selection, follow: Follow): Child[] {
	const { kind, name, place, facts = [], counts = [] } = selection;
	const where = place
		? [{ label: "Source", value: `${place.file.split("/").pop()}:${place.line}` }]
		: [];
	const shares = sharesOf(report, selection);

	return [
		subject(KIND_NAMES[kind], name),
		section(null, listFacts([...facts, ...where], follow), listCounts(counts)),
		...totalsOf(report, selection).map((totals) =>
			section(totals.title, listFacts(totals.facts), listCounts(totals.counts)),
		),
		section(`Time by ${shares[0]?.link.kind}`, listShares(shares, follow)),
		section("Counts of the whole program", listCounts(report.run.totals)),
	];
}

export function mountSidebar(root: HTMLElement, report: Report, store: SelectionStore): void {
	const follow: Follow = (link) => store.select(link, "sidebar");
	const back = iconButton("back", "Previous selection ([)", () => store.step(-1));
	const forward = iconButton("forward", "Next selection (])", () => store.step(1));
	const clear = iconButton("close", "Clear the selection (Esc)", () =>
		store.select(null, "sidebar"),
	);
	const details = el("div", { class: "details", "aria-live": "polite" });

	fill(
		root,
		el("div", "toolbar", el("h2", "", "Details"), el("span", "spacer"), back, forward, clear),
		details,
	);
	store.subscribe((selection) => {
		back.disabled = !store.canStep(-1);
		forward.disabled = !store.canStep(1);
		clear.disabled = selection === null;
		fill(
			details,
			...(selection ? describeSelection(report, selection, follow) : describeRun(report)),
		);
		details.scrollTop = 0;
	});
}
