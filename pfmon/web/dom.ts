// SPDX-License-Identifier: MIT
// Builds elements. A string always becomes text, and never markup.

export type Child = Node | string | null | undefined | false;

/** An attribute that is undefined or false is left out. The policy forbids "style": use .style. */
export type Attributes = Record<string, string | number | boolean | undefined>;

function isPresent(child: Child): child is Node | string {
	return child !== null && child !== undefined && child !== false;
}

/** Replaces the children of `parent`. */
export function fill(parent: Element, ...children: Child[]): void {
	parent.replaceChildren(...children.filter(isPresent));
}

function furnish<E extends Element>(
	made: E,
	attributes: Attributes | string,
	children: Child[],
): E {
	const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;

	for (const [name, value] of Object.entries(all))
		if (value !== undefined && value !== false)
			made.setAttribute(name, value === true ? "" : String(value));
	fill(made, ...children);
	return made;
}

/** A string in place of `attributes` gives the classes. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
	tag: Tag,
	attributes: Attributes | string = "",
	...children: Child[]
): HTMLElementTagNameMap[Tag] {
	return furnish(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
	tag: Tag,
	attributes: Attributes | string = "",
	...children: Child[]
): SVGElementTagNameMap[Tag] {
	return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(
	attributes: Attributes | string,
	onClick: (event: MouseEvent) => void,
	...children: Child[]
): HTMLButtonElement {
	const made = el("button", attributes, ...children);

	made.type = "button";
	made.addEventListener("click", onClick);
	return made;
}

/** For a view with no data. `option` is what would record some, such as "--sync". */
export function emptyState(title: string, advice?: string, option?: string): HTMLElement {
	return el(
		"div",
		"empty",
		el("strong", "", title),
		advice ? el("p", "", advice) : null,
		option ? el("code", "", option) : null,
	);
}

/** `colour` is any of CSS's, such as "var(--series-0)". */
export function swatch(colour: string): HTMLElement {
	const made = el("span", "swatch");

	made.style.background = colour;
	return made;
}

/** Whether a key belongs to a field or to the browser, and so is no shortcut of the page's. */
export function isTyping(event: KeyboardEvent): boolean {
	const inField = event.target instanceof Element && event.target.matches("input, select");
	const isChord = event.ctrlKey || event.metaKey || event.altKey;

	// Many keyboards need AltGr for [ and ].
	return inField || (isChord && !event.getModifierState("AltGraph"));
}
