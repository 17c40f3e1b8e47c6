import { fc } from "#test-support";
import { rowText } from "../src/text/rows.ts";

const CLUSTERS = ["a", "Z", " ", "é", "e\u0301", "漢", "か", "😀", "❤️", "👨‍👩‍👧", "🇳🇴", "👍🏽", "-", "_"];
export const clusters = (more = []) =>
  fc.array(fc.constantFrom(...CLUSTERS, ...more), { maxLength: 40 }).map((parts) => parts.join(""));

/** `text` in pieces, cut between code points as a decoding stream would. */
export const inPieces = (text) =>
  fc.tuple(text, fc.array(fc.nat(9), { minLength: 1, maxLength: 20 })).map(([whole, sizes]) => {
    const [characters, pieces] = [[...whole], []];
    while (characters.length > 0) pieces.push(characters.splice(0, 1 + sizes[pieces.length % sizes.length]).join(""));
    return { whole, pieces };
  });

export const texts = (rows) => rows.map((row) => rowText(row).trimEnd());
export const key = (key) => ({ type: "key", key });
export const text = (text) => ({ type: "text", text });
