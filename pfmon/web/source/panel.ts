// SPDX-License-Identifier: MIT
// The source of what is selected.

import "./source.css";
import type { Report } from "../data";
import { button, el, emptyState, fill } from "../dom";
import type { Listings, Place } from "../listings";
import type { Selection, SelectionStore } from "../selection";
import { Code } from "./code";
import { baseName, firstTarget, selectionOf, type Target, targetsOf } from "./targets";

const ORIGIN = "source";

/** These have no line of their own, so there is nothing to apologise for. */
const PLACELESS = ["thread", "rank", "message", "data", "mark"];

class SourcePanel {
	private readonly files = el("select", { class: "source-files clipped", "aria-label": "File" });
	private readonly where = el("span", "source-where muted clipped");
	private readonly stepper = el("span", "source-stepper muted");
	private readonly notice = el("p", "notice");
	private readonly body = el("div", "source-body");
	private readonly codes = new Map<number, Code>();
	private targets: Target[] = [];

	constructor(
		root: HTMLElement,
		private readonly listings: Listings,
		private readonly store: SelectionStore,
	) {
		const { files, where, stepper } = this;
		const first = firstTarget(listings);

		this.listFiles();
		root.append(
			el("div", "toolbar", el("h2", "", "Source"), files, where, el("span", "spacer"), stepper),
			this.notice,
			this.body,
		);
		this.open(first?.file ?? 0, null, first);
	}

	follow(selection: Selection | null, origin: string): void {
		this.targets = selection ? targetsOf(this.listings, selection) : [];
		if (this.targets.length) {
			this.show(0, origin !== ORIGIN);
			return;
		}
		this.open(Number(this.files.value), null);
		if (selection && !PLACELESS.includes(selection.kind))
			fill(this.where, `no source line is known for ${selection.name}`);
	}

	private listFiles(): void {
		const { files } = this.listings;
		const names = files.map((file) => baseName(file.path));
		const options = names.map((name, value) => {
			const isUnique = names.indexOf(name) === names.lastIndexOf(name);

			return el("option", { value }, isUnique ? name : files[value].path);
		});

		fill(this.files, ...options.sort((a, b) => a.text.localeCompare(b.text)));
		this.files.addEventListener("change", () => {
			const file = Number(this.files.value);
			const first = this.listings.places.find((place) => place.file === file);

			this.open(file, null, first);
		});
	}

	private show(nth: number, scrolls: boolean): void {
		const target = this.targets[nth];
		const { length } = this.targets;
		const step = (by: number, title: string, arrow: string) =>
			button(
				{ class: "button", title },
				() => this.show((nth + by + length) % length, true),
				arrow,
			);

		this.open(target.file, target, scrolls ? target : undefined);
		if (length > 1)
			fill(
				this.stepper,
				`${nth + 1} of ${length}`,
				step(-1, "Previous place", "‹"),
				step(1, "Next place", "›"),
			);
	}

	private open(file: number, marked: Target | null, revealed?: Target): void {
		const { path, text, problem } = this.listings.files[file];
		const code = text === null ? null : this.codeOf(file);
		const isPastEnd = code && marked && marked.line > code.lines.length;
		const warning = isPastEnd ? `This file has changed, and has no line ${marked.line}.` : problem;

		this.files.value = String(file);
		this.files.title = path;
		fill(this.where, marked && describe(marked));
		fill(this.stepper);
		fill(this.notice, warning);
		this.notice.hidden = !code || !warning;
		if (!code) {
			fill(this.body, emptyState(marked ? `${path}:${marked.line}` : path, problem ?? undefined));
			return;
		}
		if (this.body.firstChild !== code.root) fill(this.body, code.root);
		code.mark(marked);
		if (revealed) code.reveal(revealed);
	}

	private codeOf(file: number): Code {
		const pick = (place: Place) => this.store.select(selectionOf(this.listings, place), ORIGIN);
		const code = this.codes.get(file) ?? new Code(this.listings, file, pick);

		this.codes.set(file, code);
		return code;
	}
}

function describe({ line, last_line }: Target): string {
	return line === last_line ? `line ${line}` : `lines ${line}–${last_line}`;
}

export function mountSource(root: HTMLElement, { listings }: Report, store: SelectionStore): void {
	if (!listings.files.length) {
		const advice = listings.notes[0] ?? "Build the program with -g, and record where it runs:";

		root.append(
			el("div", "toolbar", el("h2", "", "Source")),
			emptyState(
				"No source lines",
				advice,
				listings.notes.length ? undefined : "pfmon record --sample",
			),
		);
		return;
	}

	const panel = new SourcePanel(root, listings, store);

	store.subscribe((selection, origin) => panel.follow(selection, origin));
}
