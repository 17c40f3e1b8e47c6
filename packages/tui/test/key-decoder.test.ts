import { expect, test } from "vitest";
import { fc } from "#test-support";
import { parseColour } from "../src/capabilities.ts";
import { KeyDecoder, MAX_DRAFT_CHARS } from "../src/input/key-decoder.ts";
import { clusters, inPieces, key, text } from "./support.ts";

const KEYS = {
  enter: ["\r", "\x1bOM", "\x1b[13u", "\x1b[57414u", "\x1b[13;129u"],
  "shift+enter": ["\x1b[13;2u", "\x1b[27;2;13~"],
  "alt+enter": ["\x1b\r", "\x1b[13;3u", "\x1b[27;3;13~"],
  "ctrl+j": ["\n"],
  tab: ["\t"],
  "shift+tab": ["\x1b[Z", "\x1b[9;2u", "\x1b[27;2;9~"],
  backspace: ["\x7f", "\b"],
  "alt+backspace": ["\x1b\x7f", "\x1b[127;3u"],
  escape: ["\x1b[27u"],
  "ctrl+c": ["\x03", "\x1b[99;5u", "\x1b[27;5;99~", "\x1b[1089::99;5u", "\x1b[99;69u"],
  "ctrl+_": ["\x1f"],
  "alt+b": ["\x1bb", "\x1b[98;3u"],
  "alt+shift+x": ["\x1bX", "\x1b[120;4u"],
  up: ["\x1b[A", "\x1bOA"],
  "alt+up": ["\x1b[1;3A", "\x1b\x1b[A"],
  "ctrl+left": ["\x1b[1;5D", "\x1bOd", "\x1bO5D"],
  home: ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"],
  delete: ["\x1b[3~"],
  pageup: ["\x1b[5~"],
  wheelup: ["\x1b[<64;10;5M", "\x1b[<68;1;1M", "\x1b[M`!!"],
  wheeldown: ["\x1b[<65;10;5M"],
};
const IGNORED = ["\x1b[<0;1;1M", "\x1b[<0;1;1m", "\x1b[I", "\x1b[?62;22c", "\x1b[57441u", "\x1b[[A", "\x1b[99;9u"];

function decode(...chunks) {
  const decoder = new KeyDecoder();
  const inputs = [...chunks.flatMap((chunk) => decoder.push(chunk)), ...decoder.flush()];
  return inputs.flatMap((input) => (input.type === "text" ? [...input.text].map(text) : input));
}

test.for(Object.entries(KEYS))("%s is known in every encoding", ([name, sequences]) => {
  for (const sequence of sequences) expect(decode(sequence)).toEqual([key(name)]);
});

test("clicks, reports and unknown keys leave nothing in the draft", () => {
  for (const sequence of IGNORED) expect(decode(`a${sequence}b`)).toEqual([text("a"), text("b")]);
});

test("a lone ESC is the Escape key only once nothing has followed it", () => {
  const decoder = new KeyDecoder();
  expect([decoder.push("\x1b"), decoder.waiting]).toEqual([[], "key"]);
  expect([decoder.flush(), decoder.waiting]).toEqual([[key("escape")], undefined]);
  expect(decode("\x1b\x1b")).toEqual([key("escape"), key("escape")]);
});

test("a shifted letter or space that comes as a sequence is text", () => {
  expect(decode("\x1b[27;2;65~\x1b[32;2u")).toEqual([text("A"), text(" ")]);
});

test("the keypad types its characters under the kitty protocol, with Num Lock too", () => {
  const codes = [...Array.from({ length: 15 }, (_, n) => 57399 + n), 57415, 57416];
  for (const modifiers of ["", ";129"])
    expect(decode(...codes.map((code) => `\x1b[${code}${modifiers}u`))).toEqual([..."0123456789./*-+=,"].map(text));
  expect(decode("\x1b[57400;5u")).toEqual([key("ctrl+1")]);
});

test.for(["\x07", "\x1b\\"])("the terminal's answer on its background is no input, wherever it is cut", (end) => {
  const sent = `a\x1b]11;rgb:ffff/0/12${end}b`;
  for (let cut = 0; cut < sent.length; cut++) {
    const colours = [];
    const decoder = new KeyDecoder((colour) => colours.push(parseColour(colour)));
    expect([...decoder.push(sent.slice(0, cut)), ...decoder.push(sent.slice(cut))]).toEqual([text("a"), text("b")]);
    expect(colours).toEqual([0xff0012]);
  }
  expect(decode("\x1b]")).toEqual([key("alt+]")]);
});

test("a paste is one input, in which nothing is a key", () => {
  expect(decode("\x1b[200~a\rb\r\n\x03\x1b[A\x1b[201~\r")).toEqual([
    { type: "paste", text: "a\nb\n\x03\x1b[A" },
    key("enter"),
  ]);
});

test("a paste past the limit is dropped, and what follows still counts", () => {
  const chunks = Array(9).fill("x".repeat(MAX_DRAFT_CHARS / 8));
  expect(decode("\x1b[200~", ...chunks, "\x1b[201~a")).toEqual([{ type: "overflow" }, text("a")]);
});

test("keys, text and pastes come out as they went in, wherever the chunks are cut", () => {
  const piece = fc.oneof(
    fc.constantFrom(...Object.entries(KEYS).flatMap(([name, all]) => all.map((bytes) => [bytes, [key(name)]]))),
    fc.constantFrom(...IGNORED.map((bytes) => [bytes, []])),
    clusters().map((typed) => [typed, [...typed].map(text)]),
    clusters(["\n", "\x1b", "\x1b[201"]).map((pasted) => [
      `\x1b[200~${pasted}\x1b[201~`,
      [{ type: "paste", text: pasted }],
    ]),
  );
  const stream = fc
    .array(piece)
    .chain((all) => fc.tuple(inPieces(fc.constant(all.map(([bytes]) => bytes).join(""))), fc.constant(all)));
  fc.assert(
    fc.property(
      stream,
      ([{ pieces }, all]) => void expect(decode(...pieces)).toEqual(all.flatMap(([, inputs]) => inputs)),
    ),
  );
});

test("any bytes at all decode alike in any pieces, and no control becomes text", () => {
  const noise = fc
    .array(fc.constantFrom(..."\x1b\x1b\x1b[[OM<;:0129~uA\r\0é😀", "\x1b[200~", "\x1b[201~"), { maxLength: 30 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(inPieces(noise), ({ whole, pieces }) => {
      expect(decode(...pieces)).toEqual(decode(whole));
      expect(decode(whole).filter(({ type, text }) => type === "text" && text < " ")).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
