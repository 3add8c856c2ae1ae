// SPDX-License-Identifier: MIT
// The strip of findings. view/findings/ draws them; this knows where each is best seen.

import type { Report, TableRow } from "../data";
import { button, el, fill } from "../dom";
import type { Selection, SelectionKind, SelectionStore } from "../selection";
import { optional, placeOf, rankOf, tableOf, text, threadOf } from "./rows";
import "./findings.css";

export interface Destination {
	tab: string;
	chart?: string;
}

const DESTINATIONS: Record<string, Destination | undefined> = {
	"slow-rank": { tab: "MPI" },
	"late-sender": { tab: "MPI" },
	"mpi-bound": { tab: "MPI" },
	"slow-thread": { tab: "Waiting", chart: "Threads" },
	contention: { tab: "Waiting", chart: "Sites" },
	"uneven-region": { tab: "Time", chart: "By thread" },
	"remote-memory": { tab: "Memory", chart: "By node" },
	"hot-memory": { tab: "Memory", chart: "By region" },
	leak: { tab: "Heap", chart: "Leaked" },
	"hot-samples": { tab: "Time", chart: "Samples" },
	"hot-function": { tab: "Time", chart: "Calls" },
	"hot-region": { tab: "Time", chart: "Regions" },
};

const ORIGIN = "finding ";

function originOf(finding: TableRow): string {
	return ORIGIN + text(finding, "kind");
}

/** Where to look, if a finding made the selection. */
export function destinationOf(origin: string): Destination | undefined {
	return origin.startsWith(ORIGIN) ? DESTINATIONS[origin.slice(ORIGIN.length)] : undefined;
}

export function firstDestination(report: Report): Destination | undefined {
	const [first] = tableOf(report, "findings").rows;

	return first && destinationOf(originOf(first));
}

function subjectOf(finding: TableRow): Selection {
	const kind = text(finding, "subject") as SelectionKind;

	if (kind === "rank") return rankOf(finding);
	if (kind === "thread") return threadOf({ ...finding, thread: finding.name });
	return {
		kind,
		name: text(finding, "name"),
		rank: optional(finding, "rank"),
		tid: optional(finding, "tid"),
	};
}

function drawFinding(finding: TableRow, store: SelectionStore): HTMLElement {
	const summary = text(finding, "summary");
	const detail = text(finding, "detail");
	const severity = text(finding, "severity");
	const selection = { ...subjectOf(finding), place: placeOf(finding) };
	const card = button(
		{
			class: `finding ${severity}`,
			title: `${summary}\n${detail}`,
			"data-kind": text(finding, "kind"),
		},
		() => store.select(selection, originOf(finding)),
		el(
			"span",
			{ class: "finding-sign", role: "img", "aria-label": severity },
			severity === "problem" ? "!" : "i",
		),
		el("strong", "clipped", summary),
		el("span", "muted clipped", detail),
	);

	store.subscribe((chosen) => card.setAttribute("aria-pressed", String(chosen === selection)));
	return card;
}

/** Selects the first, so that every panel opens on it. */
export function mountFindings(root: HTMLElement, report: Report, store: SelectionStore): void {
	const cards = tableOf(report, "findings").rows.map((finding) => drawFinding(finding, store));

	root.hidden = cards.length === 0;
	fill(root, el("div", "finding-list", ...cards));
	cards[0]?.click();
}
