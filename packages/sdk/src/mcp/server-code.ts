// A server runs outside the sandbox. If its program is in the workspace, the model could change what the next start runs.
import { createHash } from "node:crypto";
import { orNothing } from "@pi2/ai/internal";
import { oneLine } from "@pi2/ai/text";
import { scriptsOf } from "@pi2/extensions/internal/hooks";
import type { ServerSpec } from "@pi2/extensions/mcp";
import { addGrant, readGrants } from "../config/grants.ts";
import type { Trust } from "../config/load.ts";
import type { Places } from "../config/places.ts";
import { trusts } from "../config/project-trust.ts";

export function serverCode(places: Places, trust: Trust) {
  /** By a server's name, as they were when it was last loaded. */
  const loaded = new Map<string, string>();
  const scripts = (spec: ServerSpec) =>
    spec.transport === "stdio" ? scriptsOf(spec, { ...places, cwd: spec.cwd }) : [];

  return {
    /** Whoever declares a server trusts its code as it is then, so only a change is asked about. */
    async isTrusted(spec: ServerSpec): Promise<boolean> {
      const files = scripts(spec);
      const text = files.join("\n");
      loaded.set(spec.name, text);
      if (files.length === 0) return true;
      const prefix = `mcp-code:${spec.name}:`;
      if (!readGrants(places, () => {}).some((grant) => grant.trust?.startsWith(prefix))) {
        orNothing(() => addGrant(places, { trust: prefix + createHash("sha256").update(text).digest("hex") }));
        return true;
      }
      const names = oneLine(files.map((file) => file.replace(/ \w+$/, "")).join(", "));
      const file = `The code of the MCP server "${oneLine(spec.name)}" (${names})`;
      const risk = "It runs as you, outside any sandbox.";
      return trusts({ file, text, prefix, risk, otherwise: "it is not started" }, places, trust);
    },

    hasChanged: (spec: ServerSpec) => (loaded.get(spec.name) ?? "") !== scripts(spec).join("\n"),
  };
}
