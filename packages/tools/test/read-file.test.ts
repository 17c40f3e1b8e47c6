import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import jpeg from "jpeg-js";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { needs } from "#test-support";
import { KEY, MASK, MODEL, numbered, toolsIn, utf16be, utf16le } from "./harness.ts";
import { gif, pdf, WEBP } from "./samples.ts";

const read = async (content: string | Buffer, input = {}, model = MODEL) =>
  toolsIn({ f: content }).call("read_file", { path: "f", ...input }, { model });

describe("text", () => {
  test.each([
    ["LF", "a\n\né\n"],
    ["no final newline", "a\n\né"],
    ["CRLF and a BOM", "\ufeffa\r\n\r\né\r\n"],
    ["UTF-16LE", utf16le("a\r\n\r\né")],
    ["UTF-16BE", utf16be("a\n\né")],
  ])("comes as numbered lines: %s", async (_, content) => {
    expect((await read(content)).text).toBe("1\ta\n2\t\n3\té");
  });

  test("an empty file says so", async () => {
    expect((await read("")).text).toBe("[The file is empty.]");
  });

  test("an escape is shown, not sent or dropped", async () => {
    expect((await read("\x1b[31mred\rx")).text).toBe("1\t␛[31mred␍x");
  });

  test("20 KB in 250 lines comes whole", async () => {
    expect((await read(numbered(250, () => "x".repeat(80)))).text).toMatch(/\n250\tx{80}$/);
  });

  test("offset and limit pick lines, and the note says how to go on", async () => {
    const { text } = await read(numbered(10), { offset: 4, limit: 2 });
    expect(text).toBe("4\tline 4\n5\tline 5\n[Lines 4-5 of 10. Continue with offset 6.]");
    expect((await read(numbered(10), { offset: 11 })).text).toBe("offset 11 is past the end: the file has 10 lines.");
    expect((await read(numbered(10), { limit: -1 })).isError).toBe(true);
  });

  test("following the notes gives every line once", async () => {
    const content = numbered(3000, (n) => `${n} ${"日😀".repeat(n % 110)}`);
    const { call } = toolsIn({ f: content });
    let pages = "";
    for (let offset = 1; offset > 0; ) {
      const { text } = await call("read_file", { path: "f", offset });
      expect(Buffer.byteLength(text)).toBeLessThan(52_000);
      pages += `${text.replace(/\n\[Lines.*/, "").replace(/^\d+\t/gm, "")}\n`;
      offset = Number(/offset (\d+)/.exec(text)?.[1]);
    }
    expect(pages === content).toBe(true);
  });

  test("a small window gets a small page", async () => {
    const { text } = await read(
      numbered(2000, () => "x".repeat(40)),
      {},
      { ...MODEL, contextWindow: 8000 },
    );
    expect(text.length).toBeLessThan(6200);
    expect(text).toContain("Continue with offset");
  });

  test("a 600 MB file gives a bounded page", async () => {
    const { call, path } = toolsIn({ f: numbered(3000) });
    truncateSync(path("f"), 600 * 1024 ** 2);
    expect((await call("read_file", { path: "f" })).text).toMatch(
      /\n2000\tline 2000\n\[Lines 1-2000 of a 600 MB file. Continue with offset 2001.\]$/,
    );
  });

  test("a 3 MB line is clipped between characters, and says how to get the rest", async () => {
    const { text } = await read(`x${"😀".repeat(750_000)}\nnext`);
    expect(text).toMatch(/^1\tx(😀){999}\[… 1498002 more characters\]\n2\tnext\n.*sed -n 1p FILE \| cut/u);
  });

  test("a key is redacted, even where the line is clipped", async () => {
    const { text } = await read(`${KEY}\n${"x".repeat(1990)}${KEY}`);
    expect(text).toContain(`1\t${MASK}\n`);
    expect(text).not.toContain("sk-");
  });
});

describe("what is not text", () => {
  test("a folder is listed, in pages", async () => {
    const { call } = toolsIn({ "b/x": "", a: "", ".c": "" });
    expect((await call("read_file", { path: "." })).text).toBe(".c\na\nb/");
    expect((await call("read_file", { path: ".", offset: 2, limit: 1 })).text).toBe(
      "a\n[Entries 2-2 of 3. Continue with offset 3.]",
    );
  });

  test("a ZIP gives its type and size", async () => {
    const emptyZip = Buffer.concat([Buffer.from("PK\x05\x06"), Buffer.alloc(18)]);
    expect((await read(emptyZip)).text).toMatch(/^\[f: application\/zip, 22 bytes\. Not shown/);
  });

  test("a FIFO is refused by every file tool", async (context) => {
    needs(context, "mkfifo");
    const { call, path } = toolsIn();
    execFileSync("mkfifo", [path("f")]);
    const input = { path: "f", content: "", old_string: "a", new_string: "b", pattern: "a" };
    for (const name of ["read_file", "write_file", "edit_file", "grep"]) {
      expect(await call(name, input)).toMatchObject({ isError: true, text: expect.stringContaining("is a FIFO") });
    }
  });

  test.each([
    ["missing", "missing does not exist. Check the path"],
    ["f/x", "has a file where a folder should be"],
    ["loop", "loop of symbolic links"],
    ["a\0b", "NUL"],
    ["x/".repeat(5000), "longer than 4096"],
  ])("a bad path is explained (%#)", async (name, message) => {
    const { call, path } = toolsIn({ f: "" });
    symlinkSync("loop", path("loop"));
    expect(await call("read_file", { path: name })).toMatchObject({
      isError: true,
      text: expect.stringContaining(message),
    });
  });
});

describe("a PDF", () => {
  test("comes as its text, masked, a page of lines at a time, and anew when it has changed", async () => {
    const { call, path } = toolsIn({ "a.pdf": pdf([["Terms", `key ${KEY}`], ["Prices"]]) });
    const lines = async (more = {}) => (await call("read_file", { path: "a.pdf", ...more })).text;
    expect(await lines()).toBe(`1\t[Page 1 of 2]\n2\tTerms\n3\tkey ${MASK}\n4\t[Page 2 of 2]\n5\tPrices`);
    expect(await lines({ offset: 4, limit: 1 })).toMatch(/^4\t\[Page 2 of 2\]\n.*offset 5/);
    writeFileSync(path("a.pdf"), pdf([["Other"]]));
    expect(await lines()).toContain("Other");
  });

  test.each([
    ["may be a scan", pdf([[]])],
    ["is damaged", Buffer.from("%PDF-1.4\nnothing more")],
  ])("that %s says so", async (why, bytes) => {
    expect((await read(bytes)).text).toMatch(new RegExp(`application/pdf.*Not shown: .*${why}`));
  });
});

describe("images", () => {
  function picture(width: number, height: number) {
    const image = new PNG({ width, height });
    for (let at = 0; at < image.data.length; at++) image.data[at] = (at * at) % 251;
    return image;
  }
  const images = { "image/png": PNG.sync.write(picture(64, 48)), "image/jpeg": jpeg.encode(picture(64, 48)).data };

  describe.each(Object.entries(images))("%s", (mediaType, bytes) => {
    test("is sent to a model that takes images", async () => {
      const { parts, text } = await read(bytes);
      expect(text).toContain("64x48");
      expect(parts[1]).toEqual({ type: "image", mediaType, data: bytes.toString("base64") });
    });

    test("is described to one that does not", async () => {
      const { parts } = await read(bytes, {}, { ...MODEL, images: false });
      expect(parts).toEqual([{ type: "text", text: expect.stringContaining("does not take images") }]);
    });

    test("is never sent when damaged", async () => {
      const half = bytes.length >> 1;
      const cut = [30, half, bytes.length - 8].map((length) => bytes.subarray(0, length));
      for (const damaged of [...cut, Buffer.from(bytes).fill(0xff, half, half + 40)]) {
        expect((await read(damaged)).parts).toEqual([{ type: "text", text: expect.stringContaining("Not shown") }]);
      }
    });
  });

  test.each([
    ["image/gif", gif()],
    ["image/webp", WEBP],
  ])("%s is sent, unless it is cut short", async (mediaType, bytes) => {
    expect((await read(bytes)).parts[1]).toEqual({ type: "image", mediaType, data: bytes.toString("base64") });
    for (const length of [22, bytes.length - 4])
      expect((await read(bytes.subarray(0, length))).text).toContain("Not shown: the image is damaged");
  });

  test("an animated GIF is sent as its first frame", async () => {
    const { parts, text } = await read(gif(3));
    expect([text, parts[1].mediaType]).toEqual([expect.stringContaining("first frame"), "image/png"]);
    expect([...PNG.sync.read(Buffer.from(parts[1].data, "base64")).data.subarray(0, 4)]).toEqual([255, 0, 0, 255]);
  });

  test("one that is too large is described", async () => {
    expect((await read(PNG.sync.write(picture(8001, 1)))).text).toContain("over 8000 pixels");
    expect((await read(Buffer.concat([images["image/png"], Buffer.alloc(4e6)]))).text).toContain("over 3.8 MB");
  });
});

describe("names", () => {
  test.each([
    ["a 1\u202fPM.png", "a 1 PM.png"],
    ["it’s/b.txt", "it's/b.txt"],
    ["cafe\u0301.txt", "caf\u00e9.txt"],
  ])("a single look-alike is read, named, and declared as the effect: %s", async (onDisk, asked) => {
    const { call, effects, path } = toolsIn({ [onDisk]: "found" });
    const { text } = await call("read_file", { path: asked });
    expect(JSON.parse(/".*"/.exec(text)?.[0] ?? "")).toBe(onDisk);
    expect(text).toMatch(/\n1\tfound$/);
    expect(await effects("read_file", { path: asked })).toEqual([{ kind: "read", path: path(onDisk) }]);
  });

  test("several are listed, and an exact name wins", async () => {
    const { call, path } = toolsIn({ "a\u202fb": "narrow", "a\u00a0b": "wide" });
    expect((await call("read_file", { path: "a b" })).text).toContain('"a\\u00a0b", "a\\u202fb"');
    writeFileSync(path("a b"), "exact");
    expect((await call("read_file", { path: "a b" })).text).toBe("1\texact");
  });

  test("~ is the home folder", async () => {
    const { call, home } = toolsIn();
    writeFileSync(join(home, "note"), "at home");
    expect((await call("read_file", { path: "~/note" })).text).toBe("1\tat home");
  });
});
