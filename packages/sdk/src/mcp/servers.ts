import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { table } from "@pi2/ai/text";
import { DeclaredServers, toolPrefix } from "@pi2/extensions/internal/mcp";
import type { ServerHost, ServerRow } from "@pi2/extensions/mcp";
import { stripEscapes } from "@pi2/tools";
import { projectPlaces } from "../config/places.ts";
import { validate } from "../config/validate.ts";
import { withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { serverCode } from "./server-code.ts";
import { findDeclarations, type SourceOptions } from "./sources.ts";

/** The bundle of the pi2 command defines it. */
declare const PI2_VERSION: string | undefined;

type SessionPorts = Partial<Pick<ServerHost, "changed" | "user">>;

/** Connects the MCP client to this user's config, keys and folders. Nothing starts before `load`. */
export function declaredServers(
  setup: Setup,
  options: SourceOptions,
  { changed = () => {}, user = {} }: SessionPorts = {},
): DeclaredServers {
  const { redactor, env } = setup;
  // Servers run outside the sandbox, so never from a checkout, whose files the model writes.
  const places = projectPlaces(setup.places);
  const clean = (text: string) => redactor.withSecrets().redact(stripEscapes(text));
  const notify = (message: string) => options.notify(clean(message));
  const code = serverCode(places, { ...options, notify });
  const host: ServerHost = {
    codeHasChanged: code.hasChanged,
    clean,
    notify,
    changed,
    user,
    keyring: setup.keyring,
    client: { name: "pi2", version: typeof PI2_VERSION === "string" ? PI2_VERSION : "embedded" },
    get env() {
      return withoutKeys(setup);
    },
    // Named by its content, so that equal results stay equal for the repeat guard.
    saveResult: (text) =>
      saved(join(places.cache, "output", `${createHash("sha256").update(text).digest("hex").slice(0, 13)}.log`), text),
    saveLog: (server, text) => saved(join(places.data, "logs", `mcp-${toolPrefix(server).slice(5, -2)}.log`), text),
  };
  return new DeclaredServers(host, {
    env,
    places,
    validate,
    read: () => findDeclarations(setup, { ...options, notify }),
    isTrusted: code.isTrusted,
    onSecret: (name, secret) => redactor.add(name, secret),
    start: options.startServers !== false,
  });
}

/** A table, and under it each server's problem or tools. */
export function serversText(rows: ServerRow[]): string {
  if (rows.length === 0) return "There are no MCP servers. Add one under mcpServers in the config.";
  const cells = rows.map(({ name, state, transport = "-", tools, signed_in }) => [
    stripEscapes(name),
    signed_in && state === "ready" ? "ready, signed in" : state,
    transport,
    String(tools.length),
  ]);
  const details = rows.flatMap(({ name, problem, tools }) =>
    problem ? `${name}: ${problem}` : tools.length > 0 ? [[`${name}:`, ...tools].join("\n  ")] : [],
  );
  return stripEscapes([table([["SERVER", "STATE", "TRANSPORT", "TOOLS"], ...cells]), ...details].join("\n\n"));
}

function saved(file: string, text: string): string | undefined {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
    return file;
  } catch {
    // A full disk costs the file, not the call.
    return undefined;
  }
}
