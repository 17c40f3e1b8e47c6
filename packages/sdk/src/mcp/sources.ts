// Where servers are declared: the user's files, the project's, and the session's options.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { readText } from "@pi2/ai/internal";
import { oneLine, UsageError } from "@pi2/ai/text";
import { stripEscapes } from "@pi2/tools";
import type { Trust } from "../config/load.ts";
import { projectServerFile, userServerFiles } from "../config/mcp-files.ts";
import { trusts } from "../config/project-trust.ts";
import { parseYaml } from "../config/yaml.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Setup } from "../setup/setup.ts";

export interface Declaration {
  name: string;
  /** A file, or what stands for one in a message. */
  source: string;
  entry: Json;
  /** Whether `${NAME}` in it is a variable. What a program hands over is meant as it is. */
  hasVariables: boolean;
}

/** A server that is not started, or a file whose servers are not known. */
export interface Idle {
  name: string;
  state: "disabled" | "untrusted" | "failed";
  problem?: string;
}

export type SourceOptions = Trust & Pick<SessionOptions, "mcpServers"> & { startServers?: false };

const WRAPPER = /^(mcp[-_]?)?servers$/i;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** Of two with one name, the later source wins. */
export async function findDeclarations(setup: Setup, options: SourceOptions) {
  const { places, config } = setup;
  const idle: Idle[] = [];
  const read = (file: string | undefined) => {
    try {
      const text = file && existsSync(file) ? readText(file) : "";
      return { text, servers: file && text ? declared(file, serversIn(file, text)) : [] };
    } catch (error) {
      const problem = stripEscapes(messageOf(error));
      options.notify(`${problem} None of its MCP servers is started.`);
      idle.push({ name: basename(file ?? ""), state: "failed", problem });
      return { text: "", servers: [] };
    }
  };

  const user = read(userServerFiles(places).find(existsSync));
  const file = projectServerFile(places);
  const project = read(file);
  const names = project.servers.map(({ name }) => name);
  const trusted = names.length === 0 || (await isTrusted(file, project.text, names, setup, options));
  if (!trusted) {
    const problem = `read ${file}, then pass --trust-project`;
    idle.push(...names.map((name): Idle => ({ name, state: "untrusted", problem })));
  }
  const all = [
    ...user.servers,
    ...declared("mcpServers in the config", config.mcpServers),
    ...(trusted ? project.servers : []),
    ...declared("the session's mcpServers", options.mcpServers, false),
  ];
  return { declarations: [...new Map(all.map((each) => [each.name, each])).values()], idle };
}

function declared(source: string, servers: JsonObject = {}, hasVariables = true): Declaration[] {
  return Object.entries(servers).map(([name, entry = null]) => ({ name, source, entry, hasVariables }));
}

/** A map by name or a list with names, bare or under the key that some client uses. */
function serversIn(file: string, text: string): JsonObject {
  // YAML reads JSON, with trailing commas too, and names the line of a mistake. Only the comments differ.
  const uncommented = (match: string) => (match.startsWith('"') ? match : match.replace(/[^\n]/g, ""));
  const top = parseYaml(file, file.endsWith(".json") ? text.replace(STRING_OR_COMMENT, uncommented) : text);
  const wrapper = isJsonObject(top) ? Object.entries(top).find(([key]) => WRAPPER.test(key)) : undefined;
  const servers = (wrapper ? wrapper[1] : top) ?? {};
  if (isJsonObject(servers)) return servers;
  const named = Array.isArray(servers) ? servers.filter(isJsonObject).filter(({ name }) => name) : [];
  if (Array.isArray(servers) && new Set(named.map(({ name }) => name)).size === servers.length)
    return Object.fromEntries(named.map((entry) => [entry.name, entry]));
  throw new UsageError(`${file}: each server needs a name of its own, as in mcpServers: { NAME: { command: … } }.`);
}

function isTrusted(file: string, text: string, names: string[], { places }: Setup, trust: Trust) {
  const risk = `Its MCP servers (${oneLine(stripEscapes(names.join(", ")))}) run as you, outside any sandbox.`;
  return trusts({ file, text, prefix: "mcp:", risk, otherwise: "its MCP servers are not started" }, places, trust);
}
