import { expect, test } from "vitest";
import { fc } from "#test-support";
import { StringSet } from "../src/text/string-set.ts";

const word = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength, size: "max" });

test("finds what a regular expression of the strings finds", () => {
  fc.assert(
    fc.property(fc.array(word(8, 12), { minLength: 1, maxLength: 40, size: "max" }), word(0, 200), (strings, text) => {
      const any = new RegExp(strings.toSorted((a, b) => b.length - a.length).join("|"), "g");
      const expected = Array.from(text.matchAll(any), ({ 0: found, index }) => ({ index, found }));
      expect(new StringSet(strings).find(text)).toEqual(expected);
    }),
  );
});
