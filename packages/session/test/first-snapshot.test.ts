// A turn's first snapshot is taken while the model writes its call, and must be as good as one taken afterwards.
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { call, needs, scratch } from "#test-support";
import { filesIn, sh } from "./harness.ts";
import { project, run } from "./project.ts";

beforeEach((context) => needs(context, "git"));

const COMMIT = "git -c user.name=a -c user.email=a@example.com commit -q";
const stateOf = (root) => [
  Object.entries(filesIn(root)).filter(([path]) => !/(^|\/)\.git\//.test(path)),
  sh(root, "for r in . inner; do git -C $r for-each-ref; git -C $r ls-files --stage; done"),
];

/** `user` runs once the snapshot is there, and before the call is looked at. */
async function setUp(user = "true") {
  const [root, data] = [scratch({ a: "0", b: "0", "inner/c": "0" }), scratch()];
  sh(root, `(cd inner; git init -q; git add c; ${COMMIT} -m c; echo 1 > c); git init -q; git add a b; ${COMMIT} -m a`);
  sh(root, "echo 1 > a");
  // A repository that has only just changed is doubted.
  await sleep(30);
  const snapshots = () => readdirSync(data, { recursive: true }).filter((path) => /owners.*\.json$/.test(path)).length;
  const seen = { state: undefined };
  async function beforeToolCall({ name }) {
    if (name === "read") return;
    await vi.waitFor(() => expect(snapshots()).toBe(1), { timeout: 20_000, interval: 10 });
    sh(root, user);
    seen.state = stateOf(root);
  }
  return { root, snapshots, seen, pi: project(root, { data, hooks: [{ beforeToolCall }] }) };
}

test("a read takes none, and a write in a still workspace takes no second one", async (context) => {
  context.skip(process.platform !== "linux", "Elsewhere, a watcher cannot tell at once that nothing has changed.");
  const { root, pi, snapshots } = await setUp();
  sh(root, "mkdir -p node_modules/x; echo 0 > node_modules/x/index.js");
  await pi.turn("look", call("read", {}));
  expect(snapshots()).toBe(0);
  await pi.turn("go", run("echo 2 > b"));
  expect([snapshots(), pi.read("b")]).toEqual([2, "2\n"]);
});

test.for(["echo me > b; echo me > new", "rm b", "chmod +x b", "git add a", "git branch mine", "git -C inner add c"])(
  "what the user does meanwhile is undone to: %s",
  async (user) => {
    const { root, pi, seen } = await setUp(user);
    await pi.turn(
      "go",
      run("git update-ref -d refs/heads/mine; git reset -q --hard; git -C inner reset -q --hard; rm -f a b new"),
    );
    expect(stateOf(root)).not.toEqual(seen.state);
    await pi.undo();
    expect(stateOf(root)).toEqual(seen.state);
  },
);

test.for(["echo 2 > b", "git checkout -q node_modules"])(
  "an edit meanwhile in a folder that has no watch outlasts: %s",
  async (command) => {
    const { root, pi } = await setUp("sleep 0.05; echo me > node_modules/kept; sleep 0.05");
    sh(root, "mkdir node_modules; echo 0 > node_modules/kept; git add node_modules; sleep 0.05");
    await pi.turn("go", run(command));
    await pi.undo();
    expect([pi.read("b"), pi.read("node_modules/kept")]).toEqual(["0", "me\n"]);
  },
);
