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

	// The first byte of each number, then the second of those that have one, and so on.
	planes(length: number): Float64Array {
		const column = new Float64Array(length);
		const unfinished = new Uint32Array(length);

		for (let i = 0; i < length; i++) unfinished[i] = i;
		for (let weight = 1, nr = length; nr; weight *= 0x80) {
			const plane = this.bytes.subarray(this.at, this.at + nr);

			this.at += nr;
			nr = 0;
			for (let i = 0; i < plane.length; i++) {
				const byte = plane[i] ?? 0;
				const index = unfinished[i] ?? 0;

				column[index] = (column[index] ?? 0) + (byte & 0x7f) * weight;
				unfinished[nr] = index;
				nr += byte >> 7;
			}
		}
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
