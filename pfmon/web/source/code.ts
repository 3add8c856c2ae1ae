// SPDX-License-Identifier: MIT
// One file's lines. Only those in sight are in the document, since there may be 100,000.

import { button, el, fill } from "../dom";
import type { Listing, Listings, Place } from "../listings";
import { formatPercent, plural } from "../units";
import { highlight, type Piece } from "./highlight";
import type { Target } from "./targets";

/** As in source.css. */
const LINE_HEIGHT = 18;

/** Lines are added and dropped so many at a time. */
const BLOCK = 40;

export class Code {
	readonly root = el("div", { class: "source-code", tabindex: 0, "aria-label": "Source code" });
	readonly lines: Piece[][];
	private readonly sheet = this.root.appendChild(el("div", "source-sheet"));
	private readonly listing: Listing;
	private readonly places = new Map<number, Place>();
	private readonly samples: Map<number, number>;
	private readonly mostSamples: number;
	private marked: Target | null = null;
	private drawn = "";

	constructor(
		private readonly listings: Listings,
		file: number,
		private readonly onPick: (place: Place) => void,
	) {
		this.listing = listings.files[file];
		this.lines = highlight(this.listing.path, this.listing.text ?? "");
		this.samples = new Map(this.listing.samples);
		this.mostSamples = this.listing.samples.reduce((most, [, nr]) => Math.max(most, nr), 0);
		for (const place of listings.places)
			if (place.file === file && !this.places.has(place.line)) this.places.set(place.line, place);
		this.sheet.style.height = `${this.lines.length * LINE_HEIGHT}px`;
		this.root.addEventListener("scroll", () => this.draw());
		new ResizeObserver(() => this.draw()).observe(this.root);
	}

	mark(target: Target | null): void {
		this.marked = target;
		this.drawn = "";
		this.draw();
	}

	/** Puts it a little above the middle, or at the top if it is long. */
	reveal(target: Target): void {
		const spare = this.root.clientHeight / LINE_HEIGHT - (target.last_line - target.line + 1);

		this.root.scrollTop = (target.line - 1 - Math.max(1, Math.floor(spare * 0.4))) * LINE_HEIGHT;
		this.draw();
	}

	private draw(): void {
		const blockAt = (y: number) => Math.floor(y / LINE_HEIGHT / BLOCK);
		const { scrollTop, clientHeight } = this.root;
		const from = Math.max(0, blockAt(scrollTop) - 1) * BLOCK;
		const to = Math.min(this.lines.length, (blockAt(scrollTop + clientHeight) + 2) * BLOCK);

		if (this.drawn === `${from}-${to}`) return;
		this.drawn = `${from}-${to}`;
		this.sheet.style.paddingTop = `${from * LINE_HEIGHT}px`;
		fill(this.sheet, ...this.lines.slice(from, to).map((line, i) => this.row(line, from + i + 1)));
	}

	private row(pieces: Piece[], number: number): HTMLElement {
		const marked = this.marked;
		const isMarked = marked !== null && number >= marked.line && number <= marked.last_line;
		const tokens = pieces.map(({ text, type }) =>
			type ? el("span", `token-${type}`, text) : text,
		);

		return el(
			"div",
			{ class: isMarked ? "source-line marked" : "source-line", "data-line": number },
			el("span", "source-gutter", this.mostSamples > 0 && this.heat(number), this.number(number)),
			el("span", "source-text", ...tokens),
		);
	}

	private heat(number: number): HTMLElement {
		const samples = this.samples.get(number);

		if (!samples) return el("span", "source-heat");

		const share = formatPercent((100 * samples) / this.listings.samples);
		const heat = el("span", { class: "source-heat", title: plural(samples, "sample") }, share);

		heat.style.backgroundSize = `${(100 * samples) / this.mostSamples}% 14px`;
		return heat;
	}

	private number(number: number): HTMLElement {
		const place = this.places.get(number);

		if (!place) return el("span", "source-number", String(number));
		return button(
			{ class: "source-number link", title: `Select ${place.name}` },
			() => this.onPick(place),
			String(number),
		);
	}
}
