// Reads names and values out of the formats that settings have, without being told which one it is given.

export interface Setting {
  name: string;
  value: string;
  /** What stands before and after the value, from the name on. */
  around: [string, string];
}

const NAME = String.raw`(?<![\w.-])([A-Za-z_][\w.-]{0,100})`;
const QUOTED = String.raw`"""([^]{0,16000}?)"""|"((?:[^"\\]|\\[^]){0,16000})"|'((?:[^']|''){0,16000})'|\x60([^\x60]{0,16000})\x60`;
/** To the end of the line, a comment, or the next of several settings on one line. */
const BARE = String.raw`(\S{1,16000}(?:(?!(?<=,) [\w-]+: )[^\S\n]+(?![#;]|&&|\\$|[\w-]+=)\S{1,500}){0,20})`;
/** In JSON, a number or the start of an object. The settings that follow on the line are read in their turn. */
const IN_JSON = String.raw`(?<=["']:[ \t]{0,9})([\d.]+(?=[,}])|(?=true|false|null))|(?=[{[]\s{0,9}(?:["'{]|[\w-]+: ))()`;
/** `${A:-default}` gives a value, and `${A:?message}` does not. */
const GAP = String.raw`(?:=>|[:?]?=|:-(?<=\{\w{1,100}:-)|:(?!//|(?<=\{\w{1,100}:)\?))`;

/** Each has a name and then one group for each way to write the value. */
const FORMS = [
  // dotenv, shell, INI, TOML, properties, YAML and JSON.
  String.raw`${NAME}["']?[ \t]*${GAP}[ \t]*(?:${QUOTED}|${IN_JSON}|${BARE})`,
  // fish and csh.
  String.raw`\b(?:set(?: +-\w+){1,3}|setenv) +${NAME} +(?:${QUOTED}|(\S+))`,
  // XML, as Maven and NuGet have it, and PHP's `define`.
  String.raw`<${NAME}>\s{0,200}([^<\s][^<\n]{0,4000}?)\s{0,200}</`,
  String.raw`\b(?:key|name)="${NAME}" +value="([^"\n]*)"`,
  String.raw`\bdefine\( *['"]${NAME}['"], *(?:${QUOTED})`,
  // A list of variables, as in Kubernetes.
  String.raw`\bname"?: *"?${NAME}"?,?\s{1,200}"?value"?: *(?:${QUOTED}|${BARE})`,
].map((source) => new RegExp(source, "gm"));
const YAML_BLOCK =
  /^([ \t]*)(?:- )?["']?([A-Za-z_][\w.-]{0,100})["']?:[ \t]*[|>][-+\d]{0,2}[ \t]*\n((?:\1[ \t]+\S.*(?:\n|$))+)/gm;
/** In brackets, or in YAML's lines. */
const LIST = new RegExp(
  String.raw`${NAME}["']?[ \t]*[:=][ \t]*(?:\[([^[\]{}]{1,16000})\]|((?:\n[ \t]*- .+){1,1000}))`,
  "g",
);
/** The formats that give no names. */
const BY_FILE: [RegExp, RegExp][] = [
  [/netrc$/, /\b(password\s+)(?:"([^"\n]*)"|(\S+))/g],
  [/pgpass$/, /^(?!#)((?:[^:\n]*:){4})(.+)/gm],
  [/htpasswd$/, /^([^:\n]+:)(.+)/gm],
];

export function settingsIn(fileName: string, text: string): Setting[] {
  const own = BY_FILE.flatMap(([name, form]) => (name.test(fileName) ? [...text.matchAll(form)] : []));
  return [
    ...own.map(
      ([, lead = "", quoted, bare]): Setting => ({
        name: `${fileName} password`,
        value: quoted ?? bare ?? "",
        around: [lead, ""],
      }),
    ),
    ...FORMS.flatMap((form) => inForm(form, text, 0)),
    ...Array.from(
      text.matchAll(YAML_BLOCK),
      ([, , name = "", value = ""]): Setting => ({ name, value, around: ["", ""] }),
    ),
    ...[...text.matchAll(LIST)].flatMap(([, name = "", inBrackets, inLines = ""]) => {
      const items = inBrackets?.split(",") ?? inLines.split(/\n[ \t]*- /);
      const value = items
        .map((item) =>
          item
            .trim()
            .replace(/ #.*/, "")
            .replace(/^(["'])(.*)\1$/, "$2"),
        )
        .join("\n");
      return { name, value: `${value}\n`, around: ["", ""] } satisfies Setting;
    }),
  ];
}

function inForm(form: RegExp, text: string, depth: number): Setting[] {
  return [...text.matchAll(form)].flatMap(([whole, name = "", ...ways]) => {
    const given = ways.find((way) => way !== undefined) ?? "";
    const at = whole.lastIndexOf(given);
    const isBare = at + given.length === whole.length;
    const value = isBare ? given.replace(/[,;]$|(?<=\s)\}$/, "").trimEnd() : given;
    const setting: Setting = {
      name,
      value,
      around: [whole.slice(0, at), isBare ? "" : whole.slice(at + given.length)],
    };
    // A value may hold settings of its own, such as JSON or a connection string. Or its quote was never closed.
    const isNested = depth < 3 && /[=:][^/=]/.test(value) && (!value.includes("://") || /[\s{;]/.test(value));
    const inner = isNested ? inForm(form, value.replaceAll('\\"', '"').replace(/;(?=[\w ]+=)/g, "\n"), depth + 1) : [];
    // A brace may end the value, or the map that it is in.
    const unbraced = isBare && /^[^{]+\}$/.test(value) ? [{ ...setting, value: value.replace(/\}+$/, "") }] : [];
    return [setting, ...unbraced, ...inner];
  });
}
