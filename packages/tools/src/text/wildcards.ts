const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Spells `text` so that it matches only itself in a path pattern. */
export const escapePath = (text: string) => text.replace(/[\\*?{]/g, "\\$&");
export const escapeText = (text: string) => text.replace(/[\\*]/g, "\\$&");
export const unescaped = (pattern: string) => pattern.replace(/\\(.)/gs, "$1");

/** The part of a path pattern before its first wildcard, still escaped. */
export const literalStart = (pattern: string) => /^(?:\\.|[^\\*?{])*/s.exec(pattern)?.[0] ?? "";

/** A piece of a pattern, as a regular expression. A `star` repeats it; a `fixed` one is always as long. */
type Piece = { source: string; kind: "star" | "fixed" | "varying" };

/** A regular expression for a pattern in which `*` is any text. A last ` *` may also be nothing. */
export function textSource(pattern: string): string {
  const pieces = [...pattern.matchAll(/\\([\\*])| \*$|\*+|./gs)].map(([token, escaped]): Piece => {
    if (token === " *") return { source: "(?: .*)?", kind: "varying" };
    return token.startsWith("*") ? { source: ".", kind: "star" } : literal(escaped ?? token);
  });
  return joined(pieces);
}

/** A regular expression for a pattern with `*`, `**`, `?` and `{a,b}`. Brackets are literal, as in `app/[id]`. */
export function pathSource(pattern: string): string {
  const tokens = pattern.matchAll(/\\(.)|\/\*\*(?=\/|$)|\{([^{}]*)\}|\*+|./gs);
  const pieces = [...tokens].map(([token, escaped, choices]): Piece => {
    if (choices !== undefined)
      return { source: `(?:${choices.split(",").map(pathSource).join("|")})`, kind: "varying" };
    if (token === "/**") return { source: "(?:/.*)?", kind: "varying" };
    if (token === "?") return { source: "[^/]", kind: "fixed" };
    return token.startsWith("*") ? { source: "[^/]", kind: "star" } : literal(escaped ?? token);
  });
  return joined(pieces);
}

const literal = (text: string): Piece => ({ source: escapeRegExp(text), kind: "fixed" });

/**
 * Text between two stars can be taken where it first occurs, so the first star stops there. Otherwise matching would
 * try every place for it, and each star would multiply the cost by the length of the text.
 */
function joined(pieces: Piece[]): string {
  const sources = pieces.map(({ source, kind }, at) => {
    if (kind !== "star") return source;
    let end = at + 1;
    while (pieces[end]?.kind === "fixed") end++;
    const between = pieces.slice(at + 1, end).map((piece) => piece.source);
    return pieces[end]?.kind === "star" ? `(?:(?!${between.join("")})${source})*` : `${source}*`;
  });
  return sources.join("");
}

export const whole = (source: string, flags = "") => new RegExp(`^${source}$`, `s${flags}`);
