// SPDX-License-Identifier: MIT
// The page's regions, empty.

import { el } from "../dom";
import "./layout.css";
import { split } from "./splitter";

export type Regions = Record<
	"header" | "notes" | "findings" | "source" | "overview" | "timeline" | "sidebar",
	HTMLElement
>;

function card(id: string, label: string): HTMLElement {
	return el("section", { id, class: "card", "aria-label": label });
}

export function layOut(parent: HTMLElement): Regions {
	const header = el("header", { id: "header" });
	const notes = el("section", { id: "notes", "aria-label": "Notes" });
	const findings = el("section", { id: "findings", "aria-label": "Findings" });
	const source = card("source", "Source");
	const overview = card("overview", "Overview");
	const timeline = card("timeline", "Timeline");
	const sidebar = card("sidebar", "Details");
	const upper = split("upper", "row", "Width of the source", source, overview);
	const panels = split("panels", "column", "Height of the overview", upper, timeline);
	const all = split("workspace", "row", "Width of the panels", panels, sidebar);

	parent.append(el("div", { id: "page" }, header, notes, findings, el("main", "", all)));
	return { header, notes, findings, source, overview, timeline, sidebar };
}
