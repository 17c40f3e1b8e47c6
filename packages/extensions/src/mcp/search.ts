import { defineTool, type Tool, Type } from "@pi2/agent-core";
import type { Servers } from "./servers.ts";

/** With more tools than this, their schemas cost more on every request than a search does once. */
export const SEARCH_ABOVE = 20;
const MAX_FOUND = 5;
const MAX_INDEX_CHARS = 3000;
const NAME_WEIGHT = 3;
const SUMMARY_CHARS = 160;

/** Finds tools by name or purpose, and hands their names to `load`, which is to offer them from then on. */
export function searchTool(servers: Pick<Servers, "tools" | "health">, load: (names: string[]) => void): Tool {
  return defineTool({
    name: "mcp_search",
    description: `Load MCP tools, by their exact names or by keywords, before you call them. There are:\n${indexOf(servers)}`,
    parameters: Type.Object({ query: Type.String() }),
    effects: () => [],

    execute({ query }) {
      const { tools } = servers;
      const asked = query.split(/[^\w-]+/);
      const named = tools.filter(({ name }) => asked.includes(name));
      const found = named.length > 0 ? named.slice(0, SEARCH_ABOVE) : ranked(tools, query).slice(0, MAX_FOUND);
      if (found.length === 0) return "No tool matches. Try other keywords, or the name of a server.";
      load(found.map(({ name }) => name));
      const lines = found.map(({ name, description }) => `${name}: ${summaryOf(description)}`);
      return `Loaded, and ready to call:\n${lines.join("\n")}`;
    },
  });
}

/** The names of each server's tools, as far as its share of the room goes. */
function indexOf({ health }: Pick<Servers, "health">): string {
  const offering = health.filter(({ tools }) => tools.length > 0);
  const lines = offering.map(({ prefix, tools }) => {
    let room = MAX_INDEX_CHARS / offering.length;
    const shown = tools
      .map((name) => name.slice(prefix.length))
      .filter((name) => {
        room -= name.length + 2;
        return room >= 0;
      });
    const more = tools.length - shown.length;
    return `${prefix}{${[...shown, ...(more > 0 ? [`${more} more`] : [])].join(", ")}}`;
  });
  return lines.join("\n");
}

/** A word counts for more the fewer tools have it, and for most in a name. */
function ranked(tools: Tool[], query: string): Tool[] {
  const entries = tools.map((tool) => ({ tool, name: wordsOf(tool.name), prose: wordsOf(tool.description), score: 0 }));
  for (const word of wordsOf(query)) {
    const having = entries.filter(({ name, prose }) => name.has(word) || prose.has(word));
    const rarity = Math.log(1 + entries.length / having.length);
    // Of two names that hold the word, the shorter is more nearly what was asked for.
    for (const entry of having) entry.score += rarity * (entry.name.has(word) ? NAME_WEIGHT + 1 / entry.name.size : 1);
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

/** In the singular, roughly. Scripts that put no spaces between words count by the character. */
function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/gu, " $& ");
  const words = spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(?<=...)(ies|es|s|e|y)$/, "")));
}

function summaryOf(description: string): string {
  return description.replace(/\s+/g, " ").trim().slice(0, SUMMARY_CHARS).toWellFormed();
}
