// Small files of the kinds that are not text.
import { deflateSync } from "node:zlib";
import omggif from "omggif";

/** One transparent pixel, lossless. */
export const WEBP = Buffer.from("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==", "base64");

/** 2x2 pixels. Its frames are red, then blue. */
export function gif(frames = 1): Buffer {
  const bytes = Buffer.alloc(1000);
  const writer = new omggif.GifWriter(bytes, 2, 2, { palette: [0xff0000, 0x0000ff] });
  for (let frame = 0; frame < frames; frame++) writer.addFrame(0, 0, 2, 2, Array(4).fill(frame % 2));
  return bytes.subarray(0, writer.end());
}

/** Each page is a list of lines, in a compressed stream. */
export function pdf(pages: string[][]): Buffer {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, page) => `${4 + 2 * page} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...pages.flatMap((lines, page) => {
      const stream = deflateSync(`BT /F 12 Tf 14 TL 50 750 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`);
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * page} 0 R>>`,
        `<</Filter/FlateDecode/Length ${stream.length}>>stream\n${stream.toString("latin1")}\nendstream`,
      ];
    }),
  ];
  let [text, table] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF\n`;
  return Buffer.from(text + table + trailer, "latin1");
}
