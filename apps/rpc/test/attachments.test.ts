// Through the built pi2, whose PDF library is not in its bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbered } from "../../../packages/tools/test/harness.ts";
import { gif, pdf, WEBP } from "../../../packages/tools/test/samples.ts";
import { CONFIG, eventsOf, setUp } from "../../cli/test/harness.ts";

const SEES = "provider: lab\nproviders: { lab: { baseUrl: http://127.0.0.1:9/v1, model: mock, images: true } }";
const KEY = "a-made-up-key-for-tests";
const FILES = { "a.webp": WEBP, "b.gif": gif(), "c.pdf": pdf([["Terms"]]) };

async function prompted(prompts, files = {}) {
  const rig = await setUp(["Seen."], { [CONFIG]: SEES, ...files });
  const input = prompts.map((more) => `${JSON.stringify({ type: "prompt", text: "Look", ...more })}\n`).join("");
  const events = eventsOf((await rig.pi2(["--rpc"], { input, env: { PI_API_KEY: KEY } })).stdout);
  const parts = rig.sent().messages.at(-1).content;
  return {
    ...rig,
    seen: JSON.stringify(parts),
    errors: events.flatMap(({ type, message }) => (type === "error" ? message : [])),
  };
}

test.for([
  ["by path", { files: Object.keys(FILES) }],
  [
    "as data",
    { attachments: Object.entries(FILES).map(([name, bytes]) => ({ name, data: bytes.toString("base64") })) },
  ],
])("WebP, GIF and PDF are attached %s", async ([_, prompt]) => {
  const inProject = Object.entries(prompt.files ? FILES : {}).map(([name, bytes]) => [`app/${name}`, bytes]);
  const { seen } = await prompted([prompt], Object.fromEntries(inProject));
  expect(seen).toMatch(/data:image\/webp;base64,UklG.*data:image\/gif;base64,R0lG.*c\.pdf.*2\\tTerms/);
});

test("a range attaches just its lines, unless a file has that very name", async () => {
  const prompts = [["a.txt:9-3"], ["a.txt:701"], ["a.txt:584-586", "a.txt#L7", "b:12"]].map((files) => ({ files }));
  const { seen, errors } = await prompted(prompts, { "app/a.txt": numbered(700), "app/b:12": "whole" });
  expect(seen.match(/line \d+|whole/g)).toEqual(["line 584", "line 585", "line 586", "line 7", "whole"]);
  expect(errors).toEqual([expect.stringContaining("as in a.txt:5-9"), expect.stringContaining("has 700 lines")]);
});

test("data is kept in the cache, whatever its name, without keys, so that the model can read on", async () => {
  const data = Buffer.from(`${KEY}\n${numbered(3000)}`).toString("base64");
  const prompts = [
    { name: "a", data: "not base64!" },
    { name: "../../../long log.txt", data },
  ];
  const { seen, errors, home } = await prompted(prompts.map((file) => ({ attachments: [file] })));
  expect(errors).toEqual(["a cannot be attached: its data is not Base64."]);
  const uploads = join(home, ".cache/pi2/uploads");
  const path = join(uploads, readdirSync(uploads)[0], "long_log.txt");
  expect(readFileSync(path, "utf8")).toMatch(/^\[REDACTED:PI_API_KEY\]\n.*line 3000\n$/s);
  expect(seen).toMatch(new RegExp(`${path}.*Continue with offset 2001`));
});

test("data that the model could not read is refused, with the reason", async () => {
  const bad = { "a.bin": Buffer.alloc(9), "b.gif": gif().subarray(0, -4), "c.pdf": Buffer.from("%PDF-1.4 cut") };
  const prompts = Object.entries(bad).map(([name, bytes]) => ({
    attachments: [{ name, data: bytes.toString("base64") }],
  }));
  expect((await prompted([...prompts, {}])).errors).toEqual([
    expect.stringContaining("a.bin cannot be attached: it is not text."),
    expect.stringContaining("b.gif cannot be attached: the image is damaged."),
    expect.stringMatching(/^c\.pdf cannot be attached: /),
  ]);
});
