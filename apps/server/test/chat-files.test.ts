import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { setUp } from "./harness.ts";

test("a file comes compressed as the browser allows, is not sent twice, and shows an edit at once", async () => {
  const [path, css] = [".config/pi2/chat/theme.css", ":host { --accent: teal; }\n".repeat(100)];
  const { open, home } = await setUp([], { files: { [path]: css } });
  const get = async (headers) => {
    const response = await open("/chat/theme.css", { headers });
    const bytes = await buffer(response);
    const { "content-encoding": encoding, etag } = response.headers;
    const decode = { br: brotliDecompressSync, gzip: gunzipSync }[encoding] ?? String;
    return { status: response.statusCode, encoding, etag, size: bytes.length, text: String(decode(bytes)) };
  };
  const best = await get({ "accept-encoding": "gzip, deflate, br" });
  expect(best).toMatchObject({ encoding: "br", text: css });
  expect(best.size).toBeLessThan(css.length / 10);
  expect(await get({ "accept-encoding": "GZIP;q=0.5, br;q=0" })).toMatchObject({ encoding: "gzip", text: css });
  expect(await get({})).toMatchObject({ encoding: undefined, text: css });
  const again = { "accept-encoding": "br", "if-none-match": best.etag };
  expect(await get(again)).toMatchObject({ status: 304, size: 0 });
  writeFileSync(join(home, path), "edited");
  expect(await get(again)).toMatchObject({ status: 200, text: "edited" });
});
