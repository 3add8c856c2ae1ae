// SPDX-License-Identifier: MIT
// The sidebar's building blocks. One with nothing to show is left out.

import { button, type Child, el } from "../dom";
import type { Count, Fact, Selection } from "../selection";
import { formatCount, formatTime } from "../units";
import type { Share } from "./totals";

const MOST_SHARES = 8;

export type Follow = (link: Selection) => void;

export function section(title: string | null, ...parts: Child[]): Child {
	return (
		parts.some(Boolean) &&
		el("section", "", title && el("h3", { class: "clipped", title }, title), ...parts)
	);
}

export function listFacts(facts: Fact[], follow?: Follow): Child {
	const lines = facts.map(({ label, value, link }) =>
		el(
			"div",
			"",
			el("dt", "", label),
			el("dd", "", link && follow ? button("link", () => follow(link), value) : value),
		),
	);

	return lines.length > 0 && el("dl", "facts", ...lines);
}

function formatValue({ value, unit }: Count): string {
	if (value === null) return "–";
	if (unit === "ns") return formatTime(value);

	const digits = Number.isInteger(value) ? formatCount(value) : value.toPrecision(6);

	return unit ? `${digits} ${unit}` : digits;
}

export function listCounts(counts: Count[]): Child {
	const lines = counts.map((count) =>
		el(
			"li",
			{ "data-status": count.status },
			el("span", "event", count.event),
			el("span", { class: "value", title: count.value ?? undefined }, formatValue(count)),
			el("span", "status", count.status),
			count.status !== "exact" && count.detail ? el("span", "why", count.detail) : null,
		),
	);

	return lines.length > 0 && el("ul", "counts", ...lines);
}

/** `shares` come with the longest first. */
export function listShares(shares: Share[], follow: Follow): Child {
	const lines = shares.slice(0, MOST_SHARES).map(({ label, ns, link }) => {
		const bar = el("span", "share-bar");

		bar.style.width = `${(100 * ns) / (shares[0].ns || 1)}%`;
		return button(
			"share",
			() => follow(link),
			el("span", "clipped", label),
			el("span", "", bar),
			el("span", "", formatTime(ns)),
		);
	});
	const rest = shares.length - lines.length;

	return (
		lines.length > 1 &&
		el("div", "", ...lines, rest > 0 && el("p", "muted", `and ${formatCount(rest)} more`))
	);
}
