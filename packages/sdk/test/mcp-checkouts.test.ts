import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scratch } from "#test-support";
import { specInCheckout } from "../../extensions/src/mcp/config/checkout.ts";
import { repository } from "./review-harness.ts";

const FILESYSTEM = join(
  import.meta.dirname,
  "../../extensions/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);

test("a file server works in the goal's checkout, and ends with it", async (context) => {
  const write = (path) => call("mcp__files__write_file", { path, content: "x" });
  const rig = await repository(context, [({ cwd }) => write(join(cwd, "stray")), write("made"), "Done."]);
  const session = await rig.open({ mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, "."] } } });
  const { report } = await session.execute({ type: "goal", goal: "Make it.", until: ["sh check.sh"], branch: "work" });
  expect([report.outcome, rig.sh("git status -s; git diff --name-only main work")]).toEqual(["done", "made"]);
  expect(JSON.stringify(rig.sent())).toContain("is the user's own copy of the project");
  expect(rig.sh(`ps -eo args | grep -c 'server-filesystem.* [${rig.home[0]}]${rig.home.slice(1)}' || true`)).toBe("0");
});

test.for([
  ["npx -y server . ./docs ROOT/docs /usr ..", "-y server /copy /copy/docs /copy/docs /usr .."],
  ["uvx server --repository=ROOT", "server --repository=/copy"],
  [
    "docker run -v ROOT:/work --mount type=bind,src=ROOT,dst=/a x",
    "run -v /copy:/work --mount type=bind,src=/copy,dst=/a x",
  ],
  ["node ./docs/server.js ROOT", "./docs/server.js /copy"],
  ["uv --directory ./docs run server --root .", "--directory ./docs run server --root /copy"],
  ["node .", undefined],
  ["go run ./docs", undefined],
  ["npx server docs --url https://example.com/", undefined],
])("in a checkout, `%s` gets: %s", ([line, expected]) => {
  const root = scratch({ "docs/server.js": "" });
  const [command, ...args] = line.replaceAll("ROOT", root).split(" ");
  const spec = { name: "x", transport: "stdio", command, args, env: { PYTHONPATH: root }, cwd: root };
  expect(specInCheckout(spec, root, "/copy")?.args.join(" ")).toBe(expected);
  expect(specInCheckout({ ...spec, env: { WORK: root } }, root, "/copy")).toMatchObject({
    env: { WORK: "/copy" },
    cwd: root,
  });
});
