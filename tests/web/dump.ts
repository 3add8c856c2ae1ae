// SPDX-License-Identifier: MIT
// dump PAGE [brief]: prints as JSON what the page's own decoder makes of it, without a browser.
// "brief" gives sums in place of a row's slices, and lengths in place of other columns.

import { readFileSync } from "node:fs";
import type { Row } from "../../pfmon/web/data";
import { loadReport } from "../../pfmon/web/decode";

const [path, brief] = process.argv.slice(2);
const page = readFileSync(path, "utf8");

function getElementById(id: string) {
	return { textContent: page.split(` id="${id}">`)[1]?.split("</script>")[0] };
}

function sumUp(row: Row) {
	const sums = { length: row.length, slices: 0, ns: 0, overlaps: 0 };

	for (let i = 0; i < row.length; i++) {
		sums.slices += row.detail(i).merged;
		sums.ns += row.end[i] - row.begin[i];
		sums.overlaps += Number(row.begin[i] < row.end[i - 1]);
	}
	return sums;
}

Object.assign(globalThis, { document: { getElementById } });
loadReport().then((report) => {
	const listSlices = (row: Row) =>
		Array.from(row.label, (label, i) => ({
			...report.timeline.labels[label],
			begin: row.begin[i],
			end: row.end[i],
			...row.detail(i),
		}));

	console.log(
		JSON.stringify(report, (_, value) => {
			if (typeof value?.detail === "function") return brief ? sumUp(value) : listSlices(value);
			if (ArrayBuffer.isView(value)) return brief ? value.length : [...value];
			return value;
		}),
	);
});
