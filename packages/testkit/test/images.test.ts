import { expect, test } from "vitest";
import { isImage } from "../src/images.ts";
import { PNG } from "./client.ts";

test.each([
  ["image/png", PNG],
  ["image/gif", "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="],
  ["image/webp", "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA=="],
  ["image/jpeg", Buffer.from("ffd8ffc0000b080001000101011100ffda0008010100003f0037ffd9", "hex").toString("base64")],
])("a whole %s passes, and no shorter part of it", (type, base64) => {
  const bytes = Buffer.from(base64, "base64");
  const lengths = Array.from({ length: bytes.length + 1 }, (_, length) => length);
  expect(lengths.filter((length) => isImage(type, bytes.toString("base64", 0, length)))).toEqual([bytes.length]);
  expect(isImage("image/bmp", base64)).toBe(false);
});
