import { relative, sep } from "node:path";
import { type Fields, FileError, oneLine, splitFrontMatter, textIn, wordIn } from "./fields.ts";
import { type Folder, type LoadOptions, loadAll } from "./files.ts";

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
const NOT_IN_A_COMMAND = /[^\p{L}\p{M}\p{N}_:-]+/gu;

/** A text that a user can send by name. */
export interface Prompt {
  name: string;
  description: string;
  path: string;
  /** What its arguments are, such as `file line`. */
  argumentHint?: string;
  /** Without the front matter. */
  body: string;
}

/** Each `.md` or `.txt` file is a prompt. One in a folder is named `folder:file`. */
export function loadPrompts(folders: readonly Folder[], options: LoadOptions): Promise<Prompt[]> {
  return loadAll(
    folders,
    {
      pick: (names) => ({ files: names.filter((name) => /^(?!readme\.).*\.(md|txt)$/i.test(name)), descend: true }),
      async parse({ path, text, folder }) {
        const { fields, body } = splitFrontMatter(text);
        if (!body && folder.shared) return undefined;
        if (!body) throw new FileError("it has no text to send");
        const name = relative(folder.path, path).replace(/\.\w+$/, "");
        const prompt = await describe(path, fields, body, name.replaceAll(sep, ":"));
        return { ...prompt, name: prompt.name.toLowerCase() };
      },
    },
    options,
  );
}

/** What skills and prompts have in common. The file's own name and first line stand in for what is not given. */
export async function describe(path: string, fields: Fields, body: string, fileName: string): Promise<Prompt> {
  const name = ((await wordIn(fields.get("name"))) || fileName)
    .normalize()
    .replace(NOT_IN_A_COMMAND, " ")
    .trim()
    .replaceAll(" ", "-");
  if (!name) throw new FileError("its name needs a letter or a digit");
  if (name.length > MAX_NAME)
    throw new FileError(`its name is longer than ${MAX_NAME} characters`, fields.get("name")?.line);
  const about = (await textIn(fields.get("description"))) || oneLine(/[^\s#].*/.exec(body)?.[0] ?? "");
  const description = about.length > MAX_DESCRIPTION ? `${about.slice(0, MAX_DESCRIPTION).toWellFormed()}…` : about;
  const argumentHint = oneLine((await textIn(fields.get("argumenthint"))).replace(/[[\]<>]/g, " "));
  return { name, description, path, body, ...(argumentHint && { argumentHint }) };
}

/**
 * The text to send for `/name argument`. `$1` is also a price and an awk field, so it counts only in a prompt that
 * says which arguments it takes. Whatever finds no place in the text follows it.
 */
export function fillArguments({ body, argumentHint }: Prompt, argument: string): string {
  const all = argument.trim();
  const words = [...all.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(([bare, a, b]) => a ?? b ?? bare);
  const unused = new Set(words.keys());
  const filled = body.replace(/\$ARGUMENTS\b|\$([1-9])\b/g, (mark, position?: string) => {
    if (position && !argumentHint) return mark;
    if (position) unused.delete(Number(position) - 1);
    else unused.clear();
    return position ? (words[Number(position) - 1] ?? "") : all;
  });
  if (unused.size === 0) return filled;
  return `${filled}\n\n${unused.size === words.length ? all : [...unused].map((index) => words[index]).join(" ")}`;
}
