import { spansOf } from "../matches.ts";

const LINE = String.raw`(?:.*\\\r?\n)*.*`;
export const RULE = new RegExp(
  String.raw`^([^\s#:=][^#:=\n]*):(?!:?=)${LINE}(?:(?:\r?\n(?:#.*)?)*\r?\n\t${LINE})*`,
  "gm",
);
export const VARIABLE = new RegExp(String.raw`^(?:(?:export|override) +)*([\w.]+)[ \t]*[:+?!]*=${LINE}`, "gm");
export const REFERENCE = /\$[({]([\w.]+)[)}]/g;

export const CMAKE_HEADER = "# CMAKE generated file";

export interface Rule {
  targets: string[];
  prerequisites: string[];
  /** As shell text, with the file's own variables filled in. */
  recipe: string;
}

export function rulesOf(text: string): Rule[] {
  const values = new Map(spansOf(text, VARIABLE).map((span) => [span.key, span.text.replace(/^[^=]*=\s*/, "")]));
  values.set("MAKE", "make");
  const expand = (source: string, depth = 3): string =>
    source.replace(REFERENCE, (_, name) => (depth > 0 ? expand(values.get(name) ?? "", depth - 1) : ""));
  return spansOf(text, RULE).map(({ key, text: rule }) => {
    const [head = "", ...lines] = expand(rule.replace(/\\\r?\n/g, " ")).split(/\r?\n/);
    const [prerequisites = "", ...inline] = head.replace(/^[^:]*:+/, "").split(";");
    const recipe = [inline.join(";"), ...lines].map((line) => line.replace(/^[\s@+-]+/, "").replaceAll("$$", "$"));
    return { targets: key.split(/\s+/), prerequisites: prerequisites.match(/\S+/g) ?? [], recipe: recipe.join("\n") };
  });
}
