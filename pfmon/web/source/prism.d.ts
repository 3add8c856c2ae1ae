// SPDX-License-Identifier: MIT
// The little of Prism that the page uses.

declare module "prismjs/components/prism-core" {
	export interface Token {
		type: string;
		alias?: string | string[];
		content: TokenStream;
	}
	export type TokenStream = string | Token | (string | Token)[];

	const Prism: {
		manual: boolean;
		languages: Record<string, object | undefined>;
		tokenize(text: string, grammar: object): (string | Token)[];
	};
	export default Prism;
}
