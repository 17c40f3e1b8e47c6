import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { runServer } from "verdaccio";
import { restoreUserEnvironment } from "../user-environment.mjs";

/** Resolves to what a program printed, and rejects with all of that if it fails. */
export async function output(program, args, options) {
  const running = promisify(execFile)(program, args, { ...options, maxBuffer: 2 ** 26 });
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => {
    throw new Error(`${error.message}\n${error.stdout ?? ""}`);
  });
  return stdout;
}

/**
 * Starts a Verdaccio in this process, on loopback and with no uplink. In the `env` that comes back, npm gets `scopes`
 * from it, and all else from the registry that it is configured with.
 */
export async function startRegistry(folder, scopes = ["@pi2"]) {
  mkdirSync(folder);
  const server = await runServer({
    self_path: join(folder, "config.yaml"),
    storage: join(folder, "storage"),
    uplinks: {},
    packages: { "**": { access: "$all", publish: "$all" } },
    max_body_size: "100mb",
    web: { enable: false },
    logs: { type: "stdout", format: "json", level: "fatal" },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;

  const env = { ...process.env };
  restoreUserEnvironment(env);
  for (const scope of scopes) env[`npm_config_${scope}:registry`] = url;
  env.npm_config_noproxy = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join(",");

  return { url, env, publish: (tarball) => upload(url, tarball), stop: () => server.close().closeAllConnections() };
}

/** The request that `npm publish` makes. npm itself is not run, since its config could name another registry. */
async function upload(registry, tarball) {
  const bytes = readFileSync(tarball);
  const manifest = JSON.parse(await output("tar", ["-xzOf", tarball, "package/package.json"]));
  const { name, version } = manifest;
  const file = `${name}-${version}.tgz`;
  const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
  const shasum = createHash("sha1").update(bytes).digest("hex");
  const response = await fetch(registry + name.replace("/", "%2f"), {
    method: "PUT",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      name,
      "dist-tags": { latest: version },
      versions: { [version]: { ...manifest, dist: { integrity, shasum, tarball: `${registry}${name}/-/${file}` } } },
      _attachments: { [file]: { data: bytes.toString("base64"), length: bytes.length } },
    }),
  });
  if (!response.ok) throw new Error(`The local registry refused ${name}: ${await response.text()}`);
}
