/**
 * Edits work on a file's **units**: a string with one character for each byte, or for each pair of bytes in UTF-16.
 * Units turn back into exactly the bytes that they came from, valid text or not, so splicing them splices bytes.
 */
export interface Encoding {
  /** For `TextDecoder`. */
  label: string;
  bom: Buffer;
  /** Bytes in a unit. */
  width: number;
  unitsOf(bytes: Buffer): string;
  bytesOf(units: string): Buffer;
  /** The units that spell `text`. */
  spell(text: string): string;
}

const UTF8: Encoding = {
  label: "utf-8",
  bom: Buffer.of(),
  width: 1,
  unitsOf: (bytes) => bytes.toString("latin1"),
  bytesOf: (units) => Buffer.from(units, "latin1"),
  spell: (text) => Buffer.from(text).toString("latin1"),
};

const MARKED: Encoding[] = [
  { ...UTF8, bom: Buffer.of(0xef, 0xbb, 0xbf) },
  {
    label: "utf-16le",
    bom: Buffer.of(0xff, 0xfe),
    width: 2,
    unitsOf: (bytes) => bytes.toString("utf16le"),
    bytesOf: (units) => Buffer.from(units, "utf16le"),
    spell: (text) => text,
  },
  {
    label: "utf-16be",
    bom: Buffer.of(0xfe, 0xff),
    width: 2,
    unitsOf: (bytes) => Buffer.from(bytes).swap16().toString("utf16le"),
    bytesOf: (units) => Buffer.from(units, "utf16le").swap16(),
    spell: (text) => text,
  },
];

/** Only a byte order mark decides. Nothing is guessed. */
export function encodingOf(bytes: Buffer): Encoding {
  return MARKED.find(({ bom }) => bom.equals(bytes.subarray(0, bom.length))) ?? UTF8;
}

export function decode(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes).label).decode(bytes);
}

/** Replaces the units between the byte order mark and any odd last byte, and keeps those two. */
export function changeUnits(bytes: Buffer, change: (units: string, encoding: Encoding) => string): Buffer {
  const encoding = encodingOf(bytes);
  const end = bytes.length - (bytes.length % encoding.width);
  const units = change(encoding.unitsOf(bytes.subarray(encoding.bom.length, end)), encoding);
  return Buffer.concat([encoding.bom, encoding.bytesOf(units), bytes.subarray(end)]);
}
