// SPDX-License-Identifier: MIT
// The keys that work everywhere, unless a panel has taken them.

import { isTyping } from "../dom";
import type { SelectionStore } from "../selection";
import { toggleTheme } from "../theme";
import { showHelp } from "./help";

export function listenToKeys(store: SelectionStore): void {
	const actions = new Map([
		["Escape", () => store.select(null, "keys")],
		["[", () => store.step(-1)],
		["]", () => store.step(1)],
		["t", toggleTheme],
		["?", showHelp],
	]);

	addEventListener("keydown", (event) => {
		if (!event.defaultPrevented && !isTyping(event)) actions.get(event.key)?.();
	});
}
