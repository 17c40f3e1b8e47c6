// Where servers are declared: the user's files, the project's, and the session's options.

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { JsonObject } from "@pi2/ai";
import { readText } from "@pi2/ai/internal";
import { oneLine } from "@pi2/ai/text";
import { type Declaration, type IdleServer, serversIn } from "@pi2/extensions/internal/mcp";
import { stripEscapes } from "@pi2/tools";
import type { Trust } from "../config/load.ts";
import { projectServerFile, userServerFiles } from "../config/mcp-files.ts";
import { trusts } from "../config/project-trust.ts";
import { parseYaml } from "../config/yaml.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Setup } from "../setup/setup.ts";

export type SourceOptions = Trust & Pick<SessionOptions, "mcpServers"> & { startServers?: false };

/** Of two with one name, the later source wins. */
export async function findDeclarations(setup: Setup, options: SourceOptions) {
  const { places, config } = setup;
  const idle: IdleServer[] = [];
  const read = (file: string | undefined) => {
    try {
      const text = file && existsSync(file) ? readText(file) : "";
      return { text, servers: file && text ? declared(file, serversIn(file, text, parseYaml)) : [] };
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
    idle.push(...names.map((name): IdleServer => ({ name, state: "untrusted", problem })));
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

function isTrusted(file: string, text: string, names: string[], { places }: Setup, trust: Trust) {
  const risk = `Its MCP servers (${oneLine(stripEscapes(names.join(", ")))}) run as you, outside any sandbox.`;
  return trusts({ file, text, prefix: "mcp:", risk, otherwise: "its MCP servers are not started" }, places, trust);
}
