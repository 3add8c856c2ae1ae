// SPDX-License-Identifier: MIT
// Splits a file into lines of tokens. Prism only says what each is, and makes no markup.

import Prism, { type TokenStream } from "prismjs/components/prism-core";
import "./languages";

export interface Piece {
	text: string;
	/** Prism's name for it, or "". */
	type: string;
}

/** Above this many characters, tokenizing would hold the page up. */
const MAX_HIGHLIGHTED = 300_000;

const LANGUAGES: [RegExp, string][] = [
	[/\.c$/, "c"],
	[/\.(f|for|f\d\d)$/i, "fortran"],
	[/\.rs$/, "rust"],
	[/\.go$/, "go"],
	[/\.(C|cc|cpp|cxx|c\+\+|cu|h|hh|hpp|hxx|tcc|inl)$|\/[^./]+$/, "cpp"],
];

Prism.manual = true;

function append(lines: Piece[][], tokens: TokenStream, type: string): void {
	if (Array.isArray(tokens)) {
		for (const token of tokens) append(lines, token, type);
	} else if (typeof tokens !== "string") {
		append(lines, tokens.content, tokens.type);
	} else {
		for (const [i, text] of tokens.split("\n").entries()) {
			if (i) lines.push([]);
			if (text) lines[lines.length - 1].push({ text, type });
		}
	}
}

export function highlight(path: string, text: string): Piece[][] {
	const language = LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
	const grammar = language && text.length <= MAX_HIGHLIGHTED && Prism.languages[language];
	const body = text.replace(/\n$/, "");
	const lines: Piece[][] = [[]];

	append(lines, grammar ? Prism.tokenize(body, grammar) : body, "");
	return lines;
}
