// What can be held without a clock. The timings are in bench/.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prefixBreaks } from "@pi2/testkit";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { CONFIG, launch, MAIN, setUp } from "./harness.ts";

/** Notes what has been loaded when the first request is made. */
const WITNESS = `const http = require("node:http");
const { request } = http;
http.request = (...args) => {
  http.request = request;
  const seen = { builtins: [...process.moduleLoadList], files: [] };
  const inspector = new (require("node:inspector").Session)();
  inspector.connect();
  inspector.on("Debugger.scriptParsed", ({ params }) => params.url.includes("/dist/") && seen.files.push(params.length));
  inspector.post("Debugger.enable");
  inspector.disconnect();
  require("node:fs").writeFileSync(__dirname + "/seen.json", JSON.stringify(seen));
  return request(...args);
};`;

async function firstRequest(flags, { server, home, cwd, env }) {
  const args = ["-r", join(home, "witness.cjs"), MAIN, ...flags, "-m", "mock", "-p", "hello"];
  expect((await launch(process.execPath, args, { cwd, env })).code).toBe(0);
  return { ...JSON.parse(readFileSync(join(home, "seen.json"), "utf8")), first: server.requests[0] };
}

test("the first request is small, comes first, and loads little", async () => {
  const place = await setUp(["Hi."], { "witness.cjs": WITNESS });
  const { files, builtins, first } = await firstRequest(["-e", place.server.url], place);
  expect(first.body.tools).toHaveLength(9);
  expect(JSON.stringify(first.body).length).toBeLessThan(4750);
  expect(files.length).toBeGreaterThan(2);
  expect(files.length).toBeLessThanOrEqual(5);
  expect(files.reduce((sum, length) => sum + length)).toBeLessThan(440_000);
  expect(builtins.filter((name) => /undici|NativeModule (crypto|tls|child_process|zlib)$/.test(name))).toEqual([]);
});

// The bundler escapes other characters, but not in regular expressions. One of them doubles the text in memory.
test("the code that every start reads is ASCII", () => {
  const main = readFileSync(MAIN, "utf8");
  const [start, length] = JSON.parse(/"\.\/start\.js":(\[.*?\])/.exec(main)[1]);
  const code = readFileSync(join(MAIN, "..", /chunks-\w+\.js/.exec(main)[0])).toString("utf8", start, start + length);
  expect(code.match(/.{0,30}\P{ASCII}/gu)).toBeNull();
});

test.for(["chat", "responses", "messages"])(
  "on %s, each request extends the last, also after a resume",
  async (wire) => {
    const read = call("read_file", { path: "a.txt" });
    const place = await setUp([read, call("bash", { command: "echo é" }), "One.", read, "Two."], {
      "app/a.txt": "漢\n",
      [CONFIG]: "",
      "witness.cjs": WITNESS,
    });
    writeFileSync(
      join(place.home, CONFIG),
      `provider: lab\nproviders: { lab: { wire: ${wire}, baseUrl: "${place.server.url}" } }`,
    );
    const { builtins } = await firstRequest([], place);
    await place.bare(["-c", "-p", "again"]);
    const requests = place.server.requests.filter(({ body }) => body?.tools);
    expect([requests.length, prefixBreaks(requests)]).toEqual([5, 0]);
    expect(builtins.filter((name) => name.includes("undici"))).toEqual([]);
  },
);
