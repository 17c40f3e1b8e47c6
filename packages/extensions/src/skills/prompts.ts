import { relative, sep } from "node:path";
import { type Fields, FileError, listIn, oneLine, textIn } from "./fields.ts";
import { type Folder, type LoadOptions, loadAll } from "./files.ts";
import { splitFrontMatter } from "./front-matter.ts";

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
const NOT_IN_A_NAME = /[^\p{L}\p{M}\p{N}_:-]+/gu;
/** Keys that change how Claude Code runs a command or a skill. */
const UNUSED_KEYS = ["allowedtools", "disallowedtools", "model", "effort", "context", "agent", "hooks", "paths"];

/** A text that a user can send by name. */
export interface Prompt {
  name: string;
  /** The name that its file has, such as `team:ship` or `kit.plan`. */
  pathName: string;
  /** The other names that it answers to, in lower case. */
  aliases?: string[];
  description: string;
  path: string;
  /** What its arguments are, such as `file line`. */
  argumentHint?: string;
  /** `$name` stands for the argument at that name's position. */
  argumentNames?: string[];
  /** Without the front matter. */
  body: string;
  /** What it has that pi2 does not act on. */
  unused: string[];
}

/** Each `.md` or `.txt` file is a prompt. It answers to its path, as `folder:file`, and to its `name`. */
export async function loadPrompts(folders: readonly Folder[], options: LoadOptions): Promise<Prompt[]> {
  const prompts = await loadAll<Prompt & { rank: number }>(
    folders,
    {
      key: ({ pathName }) => pathName,
      pick: (names) => ({ files: names.filter((name) => /^(?!readme\.).*\.(md|txt)$/i.test(name)), descend: true }),
      async parse({ path, text, folder }) {
        const { fields, body } = await splitFrontMatter(text);
        if (!body && folder.shared) return undefined;
        if (!body) throw new FileError("it has no text to send");
        const name = relative(folder.path, path).replace(/\.\w+$/, "");
        const prompt = describe(path, fields, body, name.replaceAll(sep, ":"));
        const lowered = prompt.name.toLowerCase();
        return { ...prompt, name: lowered, pathName: prompt.pathName || lowered, rank: folders.indexOf(folder) };
      },
    },
    options,
  );
  // A name goes to the most specific folder, and there to the file that has it as its path.
  const owners = new Map<string, Prompt>();
  for (const rank of folders.keys()) {
    const own = prompts.filter((prompt) => prompt.rank === rank);
    for (const prompt of own.toReversed()) owners.set(prompt.name, prompt);
    for (const prompt of own) owners.set(prompt.pathName, prompt);
  }
  return prompts.flatMap((prompt) => {
    const [name, ...aliases] = new Set([prompt.name, prompt.pathName].filter((each) => owners.get(each) === prompt));
    return name ? { ...prompt, name, aliases } : [];
  });
}

const cleanName = (text: string) => text.normalize().replace(NOT_IN_A_NAME, " ").trim().replaceAll(" ", "-");

/** What skills, prompts and agents have in common. The file's own name and first line stand in for what is not given. */
export function describe(path: string, fields: Fields, body: string, fileName: string): Prompt {
  const name = cleanName(textIn(fields.get("name")) || fileName);
  if (!name) throw new FileError("its name needs a letter or a digit");
  if (name.length > MAX_NAME)
    throw new FileError(`its name is longer than ${MAX_NAME} characters`, fields.get("name")?.line);
  const pathName = fileName
    .split(/(?<=\S)\.(?=\S)/)
    .map(cleanName)
    .filter(Boolean)
    .join(".")
    .toLowerCase();
  const described = [fields.get("description"), fields.get("whentouse")].map(textIn).join(" ").trim();
  const about = described || oneLine(/[^\s#].*/.exec(body)?.[0] ?? "");
  const description = about.length > MAX_DESCRIPTION ? `${about.slice(0, MAX_DESCRIPTION).toWellFormed()}…` : about;
  const argumentNames = namesIn(fields);
  const argumentHint = oneLine(textIn(fields.get("argumenthint")).replace(/[[\]<>]/g, " ")) || argumentNames?.join(" ");
  const unused = [...keysAmong(fields, UNUSED_KEYS), ...(/(^|\s)!`|^```!/m.test(body) ? ["!`command`"] : [])];
  return { name, pathName, description, path, body, unused, argumentHint, argumentNames };
}

/** As they were written. */
export const keysAmong = (fields: Fields, keys: string[]) => keys.flatMap((key) => fields.get(key)?.key ?? []);

/** Some packs use `arguments` for prose or for a schema, which names nothing to fill in. */
function namesIn(fields: Fields): string[] | undefined {
  const field = fields.get("arguments");
  return /^[\w\s,"'[\]-]+$/.test(field?.text() ?? "") ? listIn(field) : undefined;
}
