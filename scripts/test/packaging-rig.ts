import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, vi } from "vitest";
import { deadUrl } from "#test-support";
import { restoreUserEnvironment } from "../user-environment.mjs";
import { tool } from "../workspace.mjs";

/** Resolves to what a program printed, and rejects with all of that if it fails. */
export async function output(program, args, options) {
  const running = promisify(execFile)(program, args, { ...options, maxBuffer: 2 ** 26 });
  running.child.stdin.end(options?.input);
  const { stdout } = await running.catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** The name of a package that pnpm has installed, and of all that came with it, by folder. */
export function reachableFrom(folder, found = new Map()) {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  found.set(folder, manifest.name);
  const { dependencies, optionalDependencies, peerDependencies } = manifest;
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
    const link = join(folder.slice(0, folder.lastIndexOf("node_modules")), "node_modules", name);
    if (existsSync(link) && !found.has(realpathSync(link))) reachableFrom(realpathSync(link), found);
  }
  return found;
}

/**
 * Starts a Verdaccio on loopback, with no uplink. In the `env` that comes back, npm gets `scopes` from it, and all
 * else from the registry that it is configured with.
 */
export async function startRegistry(folder, scopes) {
  mkdirSync(folder);
  const { host } = new URL(await deadUrl());
  const config = {
    storage: "storage",
    uplinks: {},
    packages: { "**": { access: "$all", publish: "$all" } },
    web: { enable: false },
    log: { type: "stdout", level: "fatal" },
  };
  writeFileSync(join(folder, "config.yaml"), JSON.stringify(config));
  const child = spawn(tool("verdaccio"), ["--config", "config.yaml", "--listen", host], {
    cwd: folder,
    stdio: "ignore",
  });
  const ended = once(child, "exit");
  const stop = () => {
    child.kill("SIGKILL");
    return ended;
  };

  const url = `http://${host}/`;
  const env = { ...process.env };
  restoreUserEnvironment(env);
  for (const scope of scopes) env[`npm_config_${scope}:registry`] = url;
  // npm will not publish without a token, though this registry asks for none.
  env[`npm_config_//${host}/:_authToken`] = "none";
  env.npm_config_noproxy = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join(",");
  try {
    await vi.waitFor(() => fetch(`${url}-/ping`), { timeout: 120_000, interval: 100 });
    // Nothing of ours may be published to, or fetched from, any other.
    for (const scope of scopes)
      expect(await output("npm", ["config", "get", `${scope}:registry`], { env })).toBe(`${url}\n`);
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, env, stop };
}

/** The request that `npm publish` makes, without the second that npm takes to start. */
export async function upload(registry, tarball) {
  const bytes = readFileSync(tarball);
  const manifest = JSON.parse(await output("tar", ["-xzOf", tarball, "package/package.json"]));
  const { name, version } = manifest;
  const file = `${name}-${version}.tgz`;
  const dist = { shasum: createHash("sha1").update(bytes).digest("hex"), tarball: `${registry}${name}/-/${file}` };
  const response = await fetch(registry + name.replace("/", "%2f"), {
    method: "PUT",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      name,
      "dist-tags": { latest: version },
      versions: { [version]: { ...manifest, dist } },
      _attachments: { [file]: { data: bytes.toString("base64"), length: bytes.length } },
    }),
  });
  expect(response.status, await response.text()).toBe(201);
}
