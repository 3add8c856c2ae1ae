// SPDX-License-Identifier: MIT
// What browsers have, and Debian 12's TypeScript 4.8 does not know.

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
	constructor(format: "deflate");
}
