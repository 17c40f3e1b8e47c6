import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { call, scratchHome, serve } from "#test-support";
import { shareCompiledCode } from "../../../scripts/compiled-code.mjs";
import { launch, MAIN } from "./harness.ts";

export const bash = (command) => call("bash", { command });
/** The policy cannot tell what this does, as with any script of the project's. */
export const script = (text) =>
  bash(`python3 -c 'import os; os.system(bytes.fromhex("${Buffer.from(text).toString("hex")}"))'`);
export const writeFile = (path, content) => call("write_file", { path, content });
export const UNCONFINED = ["--mode", "auto", "--sandbox", "off"];

const IDENTITY = { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.com" };

/** A home with the project `app`, which `prepare` fills. With `megabytes`, it is a file system of that size. */
export async function world(prepare, { megabytes } = {}) {
  const home = scratchHome();
  const cwd = join(home, "app");
  const env = { HOME: home, PATH: process.env.PATH, ...IDENTITY };
  const mount = `mount -t tmpfs -o size=${megabytes}m none ${home} && echo mounted && exec cat`;
  const holder = megabytes && launch("unshare", ["-rm", "sh", "-c", mount], { input: null });
  if (holder) await holder.prints("stdout", "mounted");
  const enter = holder ? ["nsenter", "-U", "-m", "--preserve-credentials", "-t", `${holder.child.pid}`] : [];
  const inApp = (...words) => [...enter, "sh", "-c", 'mkdir -p "$0" && cd "$0" && exec "$@"', cwd, ...words];
  /** The path by which this process reaches a file of the home. */
  const outside = (path) => join(holder ? `/proc/${holder.child.pid}/root` : "/", home, path);

  function sh(command) {
    const [program, ...args] = inApp("sh", "-ec", command);
    return execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" });
  }
  function pi2(args, fault) {
    const [program, ...rest] = inApp(process.execPath, MAIN, ...args);
    const faulty = fault && { FAULT: fault, NODE_OPTIONS: `--require ${join(import.meta.dirname, "fault.cjs")}` };
    return launch(program, rest, { env: { ...env, ...faulty } });
  }
  async function turn(prompt, steps, flags = [], fault = undefined) {
    const server = await serve([...steps, "Done."]);
    const result = await pi2(["-e", server.url, ...(prompt ? ["-p", prompt] : []), ...flags], fault);
    const told = server.requests.at(-1)?.body.messages.filter(({ role }) => role === "tool") ?? [];
    return { ...result, told: told.map(({ content }) => content).join("\n") };
  }

  if (holder) shareCompiledCode(outside(""));
  sh(prepare);
  return {
    home,
    cwd,
    env,
    sh,
    pi2,
    turn,
    files: (folder = "app") => filesIn(outside(folder)),
    freeDisk: () => rmSync(outside("filler"), { force: true }),
    end: () => holder?.child.kill(),
  };
}

/** The mode and a hash of each file and link, outside `.git` and `node_modules`. */
function filesIn(root, prefix = "") {
  const at = (name) => Buffer.from(join(root, prefix, name), "latin1");
  const names = lstatSync(at(""), { throwIfNoEntry: false }) ? readdirSync(at(""), "latin1") : [];
  const entries = names.flatMap((name) => {
    const stats = lstatSync(at(name));
    if (name === ".git" || name === "node_modules") return [];
    if (stats.isDirectory()) return Object.entries(filesIn(root, `${prefix}${name}/`));
    const content = stats.isSymbolicLink() ? readlinkSync(at(name), "buffer") : readFileSync(at(name));
    return [[prefix + name, `${stats.mode.toString(8)} ${createHash("sha1").update(content).digest("hex")}`]];
  });
  return Object.fromEntries(entries);
}
