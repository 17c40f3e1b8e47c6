import { relative } from "node:path";
import { listIn } from "./fields.ts";
import { everyMarkdownFile, type Folder, type LoadOptions, loadAll } from "./files.ts";
import { splitFrontMatter } from "./front-matter.ts";

/** A file of instructions in `.claude/rules`. */
export interface RuleFile {
  name: string;
  path: string;
  body: string;
  /** With these globs, it holds only for the files that they match. */
  paths?: string[];
}

export function loadRuleFiles(folders: readonly Folder[], options: LoadOptions): Promise<RuleFile[]> {
  return loadAll(
    folders,
    {
      pick: everyMarkdownFile,
      async parse({ path, text, folder }) {
        const { fields, body } = await splitFrontMatter(text);
        // A project's rule adds to the user's of the same name.
        const name = `${folders.indexOf(folder)}/${relative(folder.path, path)}`;
        return body ? { name, path, body, paths: listIn(fields.get("paths")) } : undefined;
      },
    },
    options,
  );
}
