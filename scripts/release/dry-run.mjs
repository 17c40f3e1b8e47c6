import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { entriesOf, isLibrary } from "./packages.mjs";
import { output } from "./registry.mjs";

const PROVIDER = `import { defineProvider, model } from "@pi2/ai";
const trial = { wire: "chat", baseUrl: process.env.TRIAL_URL, model: "mock", keyOptional: true };
export default defineProvider({
  profiles: { trial },
  createModel: (settings) => model({ ...trial, name: settings.instance }, settings),
});`;

/** Installs the `packages` that `registry` holds into `folder`, as their users will, and runs them. */
export async function dryRun(packages, registry, folder, passed) {
  const at = (...path) => join(folder, ...path);
  const write = (path, text) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  };
  const homes = { PI_CONFIG_HOME: at("config"), PI_DATA_HOME: at("data"), PI_CACHE_HOME: at("cache") };
  const options = { cwd: at("project"), env: { ...registry.env, ...homes } };
  const install = (...args) => output("npm", ["install", "--prefer-offline", "--no-audit", ...args], options);
  const node = (code, ...args) => output(process.execPath, ["--input-type=module", "--eval", code, ...args], options);
  const { version } = packages[0];
  write("project/package.json", "{}");

  const libraries = packages.filter(isLibrary);
  await install(...libraries.map(({ name }) => `${name}@${version}`));
  await node("for (const entry of process.argv.slice(1)) await import(entry);", ...libraries.flatMap(entriesOf));
  passed(`${libraries.length} libraries install, and every entry loads`);

  const commands = packages.filter((one) => !isLibrary(one));
  // One install can take only a scope from another registry, so `pi2` is fetched first.
  await output("npm", ["pack", `pi2@${version}`, "--registry", registry.url], options);
  const spec = ({ name, tarball }) => (name === "pi2" ? `./${tarball}` : `${name}@${version}`);
  await install("--global", "--prefix", at("global"), ...commands.map(spec));
  const run = (command, ...args) => output(at("global/bin", command), args, options);
  for (const command of commands.flatMap(({ bin }) => Object.keys(bin))) {
    assert.equal(await run(command, "--version"), `${version}\n`);
    passed(`${command} ${version} installs and starts`);
  }

  // As pi2 finds them, from its own folder.
  const findsAndLoads = `const [from, name] = process.argv.slice(1);
    const { createRequire } = await import("node:module");
    console.log((await import(createRequire(from).resolve(name))).version);`;
  for (const { name } of commands.filter(({ exports }) => exports)) {
    assert.equal(await node(findsAndLoads, at("global/lib/node_modules/pi2/package.json"), name), `${version}\n`);
    passed(`pi2 finds ${name}`);
  }

  const { startServer } = await import(pathToFileURL(at("project/node_modules/@pi2/testkit/dist/index.js")));
  const call = (name, input) => ({ calls: [{ name, input }] });
  const edit = { path: "a.txt", old_string: "bug", new_string: "fix" };
  const server = await startServer({ script: [call("grep", { pattern: "bug" }), call("edit_file", edit), "Fixed."] });
  try {
    const manifest = { name: "trial", version: "1.0.0", main: "index.mjs", dependencies: { "@pi2/ai": version } };
    write("provider/package.json", JSON.stringify(manifest));
    write("provider/index.mjs", PROVIDER);
    write("work/a.txt", "a bug\n");
    options.cwd = at("work");
    options.env.TRIAL_URL = server.url;
    await run("pi2", "install", at("provider"));
    assert.equal(await run("pi2", "--provider", "trial", "--mode", "yolo", "-p", "Fix it"), "Fixed.\n");
    assert.equal(server.requests[1].body.messages.at(-1).content, "a.txt:1:a bug");
    assert.equal(readFileSync(at("work/a.txt"), "utf8"), "a fix\n");
    passed("pi2 installs a provider package that needs @pi2/ai, and searches and edits through it");
  } finally {
    await server.close();
  }
}
