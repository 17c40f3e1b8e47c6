// Node 20 cannot run TypeScript, so a script that needs ours bundles it first.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "tsup";
import { leanBlessed } from "../packages/tui/lean-blessed.mjs";
import { root } from "./workspace.mjs";

const REQUIRE = 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);';

const temporary = realpathSync(mkdtempSync(join(tmpdir(), "pi2-")));
process.on("exit", () => rmSync(temporary, { recursive: true, force: true }));

/** A folder that is removed when this process ends. */
export const scratch = () => mkdtempSync(join(temporary, "run-"));

/** Bundles `entry`, a path from the repository's root, as the pi2 command is bundled. Returns the URL to import. */
export async function bundle(entry, { outDir = scratch(), format = "esm" } = {}) {
  const { name } = parse(entry);
  const esm = format === "esm";
  const extension = esm ? ".mjs" : ".cjs";
  await build({
    entry: { [name]: join(root, entry) },
    outDir,
    outExtension: () => ({ js: extension }),
    config: false,
    silent: true,
    format,
    target: "node20",
    splitting: esm,
    minify: true,
    removeNodeProtocol: false,
    esbuildPlugins: [leanBlessed],
    noExternal: [/^(?!node:)/],
    banner: { js: esm ? REQUIRE : "" },
  });
  return pathToFileURL(join(outDir, name + extension)).href;
}
