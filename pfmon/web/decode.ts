// SPDX-License-Identifier: MIT
// Unpacks the two blocks that export/html/page.c embeds: JSON, and the timeline's columns.

import type { Report } from "./data";
import { type PackedTimeline, unpackTimeline } from "./unpack";

type PackedReport = Omit<Report, "timeline"> & { timeline: PackedTimeline };

function fromBase64(text: string): ArrayBuffer {
	const binary = atob(text);
	const buffer = new ArrayBuffer(binary.length);
	const bytes = new Uint8Array(buffer);

	for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
	return buffer;
}

async function inflate(id: string): Promise<Uint8Array> {
	const text = document.getElementById(id)?.textContent;

	if (!text) throw new Error("the file was cut short; write the report again");
	const stream = new Blob([fromBase64(text)]).stream();
	const inflated = new Response(stream.pipeThrough(new DecompressionStream("deflate")));

	return new Uint8Array(await inflated.arrayBuffer());
}

export async function loadReport(): Promise<Report> {
	const [json, columns] = await Promise.all([inflate("pfmon-report"), inflate("pfmon-columns")]);
	const packed: PackedReport = JSON.parse(new TextDecoder().decode(json));

	return { ...packed, timeline: unpackTimeline(packed.timeline, columns) };
}
