import { createHash } from "node:crypto";

/** What every service takes, for a tool and for a parameter. */
const MAX_LENGTH = 64;
const MAX_SERVER_LENGTH = 30;

/** Has no `__` inside, so that the rule `mcp__a__*` never admits the tools of a server called `a__b`. */
export function toolPrefix(server: string): string {
  const plain = server.replace(/[^A-Za-z\d-]+/g, "_").replace(/^_|_$/g, "");
  const fits = plain.length > 0 && plain.length <= MAX_SERVER_LENGTH;
  return `mcp__${fits ? plain : marked(plain, server, MAX_SERVER_LENGTH).replace(/^_|_(?=_)/g, "")}__`;
}

/** Depends on no other tool, so rules and resumed sessions keep their meaning when a server's list changes. */
export function toolName(server: string, tool: string): string {
  const prefix = toolPrefix(server);
  return prefix + adapted(tool, /[^\w-]/g, MAX_LENGTH - prefix.length);
}

export const parameterName = (name: string) => adapted(name, /[^\w.-]/g, MAX_LENGTH);

function adapted(name: string, forbidden: RegExp, room: number): string {
  const plain = name.replace(forbidden, "_");
  return plain === name && name.length > 0 && name.length <= room ? name : marked(plain, name, room);
}

/** The hash keeps apart two names that would otherwise become one. */
function marked(plain: string, original: string, room: number): string {
  const mark = `_${createHash("sha256").update(original).digest("hex").slice(0, 6)}`;
  return plain.slice(0, room - mark.length) + mark;
}
