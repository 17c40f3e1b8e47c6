import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { scratch } from "#test-support";
import { whyCheckoutFails, whyNotOwnCode } from "../src/checkout/diagnose.ts";
import { provision } from "../src/checkout/provision.ts";
import { at, env as gitEnv } from "./git-fixture.ts";

function folder(root, env) {
  const run = (command) => {
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd: root, env, encoding: "utf8" });
    return { status, output: stdout + stderr };
  };
  const passes = (command) => {
    const { status, output } = run(command);
    expect(status, output).toBe(0);
    return output.trim();
  };
  return { ...at(root), env, run, passes };
}

/** A repository with `files` committed, alone in a folder, and an empty home. */
export function project(files) {
  const parent = scratch(Object.fromEntries(Object.entries(files).map(([name, text]) => [`project/${name}`, text])));
  const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
  const env = { ...gitEnv, HOME: scratch(), RUSTUP_HOME, npm_config_update_notifier: "false" };
  const original = folder(join(parent, "project"), env);
  original.sh("git init -qb main; git add .; git commit -qm Start");
  return original;
}

/** A provisioned clone, in which `prepare` has run. */
export async function checkoutOf(original, command = "true", { name = "tree", ...more } = {}) {
  const target = join(scratch(), "checkouts", name);
  original.sh(`git clone -q --shared --template= . '${target}'`);
  const options = { source: original.root, target, env: original.env, commands: [command], subfolder: "", ...more };
  const made = JSON.parse(JSON.stringify(await provision(options)));
  const checkout = folder(target, { ...options.env, ...made.env });
  for (const step of made.prepare ?? []) checkout.passes(step);
  return {
    ...checkout,
    provision: made,
    whyNotOwn: (check = command) => whyNotOwnCode({ ...options, commands: [check], provision: made }),
    whyFails(check = command) {
      const { status, output } = checkout.run(check);
      expect(status, output).not.toBe(0);
      return whyCheckoutFails({ ...options, command: check, output, provision: made });
    },
  };
}

/** Every name, mode, time and byte below `root`. */
export function fingerprint(root, hash = createHash("sha256"), isTop = true) {
  for (const name of readdirSync(root).sort()) {
    const path = join(root, name);
    const stats = lstatSync(path);
    hash.update(`${path} ${stats.mode} ${stats.nlink}`);
    if (stats.isDirectory()) fingerprint(path, hash, false);
    else if (stats.isSymbolicLink()) hash.update(readlinkSync(path));
    else if (stats.isFile()) hash.update(`${stats.mtimeMs}`).update(readFileSync(path));
  }
  return isTop ? hash.digest("hex") : "";
}

/** The check passes in a checkout, fails there once `file` holds `broken`, and nothing done there reaches the original. */
export async function expectOwnCode(original, command, [file, broken], more = {}) {
  const before = fingerprint(original.root);
  const checkout = await checkoutOf(original, command, more);
  expect(await checkout.whyNotOwn()).toBeUndefined();
  checkout.passes(command);
  expect(checkout.sh("git status --porcelain")).toBe("");
  checkout.write(file, broken);
  expect(await checkout.whyFails()).toBeUndefined();
  // Through every link, but only to files of the two trees: a virtual environment has one to the system's Python.
  const ours = `case $(realpath "$f") in "$PWD"/*|'${original.root}'/*) chmod u+w "$f"; echo damage >> "$f";; esac`;
  checkout.run(`find -L . -name .git -prune -o -type f -print | while read -r f; do ${ours}; done`);
  checkout.sh("find . -mindepth 1 -delete");
  expect(fingerprint(original.root)).toBe(before);
  original.passes(command);
  return checkout.provision;
}
