import { isJsonObject, type Json, type JsonObject, UsageError } from "@pi2/ai";

const WRAPPER = /^(mcp[-_]?)?servers$/i;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** A map by name or a list with names, bare or under the key that some client uses. */
export function serversIn(file: string, text: string, parseYaml: (file: string, text: string) => Json): JsonObject {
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
