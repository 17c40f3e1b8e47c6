const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Spells `text` so that it matches only itself in a path pattern. */
export const escapePath = (text: string) => text.replace(/[\\*?{]/g, "\\$&");
export const escapeText = (text: string) => text.replace(/[\\*]/g, "\\$&");
export const unescaped = (pattern: string) => pattern.replace(/\\(.)/gs, "$1");

/** The part of a path pattern before its first wildcard, still escaped. */
export const literalStart = (pattern: string) => /^(?:\\.|[^\\*?{])*/s.exec(pattern)?.[0] ?? "";

/** A regular expression for a pattern in which `*` is any text. A last ` *` may also be nothing. */
export function textSource(pattern: string): string {
  return pattern.replace(/\\([\\*])| \*$|\*+|./gs, (token, escaped?: string) => {
    if (token === " *") return "(?: .*)?";
    return token.startsWith("*") ? ".*" : escapeRegExp(escaped ?? token);
  });
}

const PATH_WILDCARDS = new Map([
  ["/**", "(?:/.*)?"],
  ["*", "[^/]*"],
  ["?", "[^/]"],
]);

/** A regular expression for a pattern with `*`, `**`, `?` and `{a,b}`. Brackets are literal, as in `app/[id]`. */
export function pathSource(pattern: string): string {
  return pattern.replace(/\\(.)|\/\*\*(?=\/|$)|\{([^{}]*)\}|\*+|./gs, (token, escaped?: string, choices?: string) => {
    if (choices !== undefined) return `(?:${choices.split(",").map(pathSource).join("|")})`;
    return PATH_WILDCARDS.get(token.replace(/^\*+/, "*")) ?? escapeRegExp(escaped ?? token);
  });
}

export const whole = (source: string, flags = "") => new RegExp(`^${source}$`, `s${flags}`);
