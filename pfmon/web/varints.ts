// SPDX-License-Identifier: MIT

// Reads LEB128.  It multiplies, since JavaScript's shifts stop at 32 bits.
export class Varints {
	constructor(
		private readonly bytes: Uint8Array,
		private at = 0,
	) {}

	next(): number {
		let byte = this.bytes[this.at++] ?? 0;
		let value = byte & 0x7f;

		for (let weight = 0x80; byte & 0x80; weight *= 0x80) {
			byte = this.bytes[this.at++] ?? 0;
			value += (byte & 0x7f) * weight;
		}
		return value;
	}

	// The sign comes first, as a number of its own.
	signed(): number {
		return this.next() ? -this.next() : this.next();
	}

	indices(length: number): Uint32Array {
		const column = new Uint32Array(length);

		for (let i = 0; i < length; i++) column[i] = this.next();
		return column;
	}

	numbers(length: number): Float64Array {
		const column = new Float64Array(length);

		for (let i = 0; i < length; i++) column[i] = this.next();
		return column;
	}

	// Of differences, each from the one before.
	sums(length: number): Float64Array {
		const column = new Float64Array(length);

		for (let i = 0, sum = 0; i < length; i++) {
			sum += this.next();
			column[i] = sum;
		}
		return column;
	}
}
