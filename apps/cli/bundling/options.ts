import type { Options } from "tsup";
import root from "../../../package.json" with { type: "json" };

/**
 * How `pi2` and `pi2-worker` are both bundled. The worker is built outside the workspace, so import no package here.
 * All is bundled but the `dependencies`, which hold native programs.
 */
export function commandOptions(entry: Record<string, string>, dependencies: Record<string, string>): Options {
  const external = Object.keys(dependencies);
  return {
    entry: { ...entry, worker: "../../packages/extensions/src/sandbox/worker.ts" },
    format: "esm",
    target: "node20",
    // Each lazy import becomes a chunk, so a run parses only the code that it uses.
    splitting: true,
    minify: true,
    clean: true,
    removeNodeProtocol: false,
    noExternal: [new RegExp(`^(?!(${external.join("|")})$)`)],
    external,
    define: { PI2_VERSION: JSON.stringify(root.version), __filename: "import.meta.filename" },
  };
}
