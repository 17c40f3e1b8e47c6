import { basename } from "node:path";
import { FileError, listIn, textIn } from "./fields.ts";
import { everyMarkdownFile, type Folder, type LoadOptions, loadAll } from "./files.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { describe, keysAmong, type Prompt } from "./prompts.ts";

const UNUSED_KEYS = ["hooks", "mcpservers", "memory", "isolation", "effort", "maxturns", "background", "permission"];

/** A sub-agent that a user has defined. Its `body` is its prompt. */
export interface AgentDefinition extends Prompt {
  /** Without it, the agent has all of its parent's. */
  tools?: string[];
  disallowedTools: string[];
  /** Without it, the agent has its parent's. */
  model?: string;
  readOnly: boolean;
  /** The skills that it should read first. */
  skills: string[];
}

/** A Markdown file with neither a name nor a description is taken for notes that lie beside the agents. */
export function loadAgents(folders: readonly Folder[], options: LoadOptions): Promise<AgentDefinition[]> {
  return loadAll(
    folders,
    {
      toleratesTwins: true,
      pick: everyMarkdownFile,
      async parse({ path, text }) {
        const { fields, body } = await splitFrontMatter(text);
        if (!fields.has("name") && !fields.has("description")) {
          options.passOver?.(path, "for lack of a name or a description");
          return undefined;
        }
        const [model, mode] = [textIn(fields.get("model")), textIn(fields.get("permissionmode"))];
        const tools = fields.get("tools") ?? fields.get("allowedtools");
        // To read `{ write: false }` as a list would give the agent just what it is denied.
        if (tools && /^\{|^\w+ *:/.test(textIn(tools)))
          throw new FileError("tools must be a list of names, such as Read, Grep", tools.line);
        const readOnly = /^(plan|read.?only)$/i.test(mode);
        return {
          ...describe(path, fields, body, basename(path).replace(/\.\w+$/, "")),
          tools: listIn(tools),
          disallowedTools: listIn(fields.get("disallowedtools")) ?? [],
          model: /^(inherit|default)?$/i.test(model) ? undefined : model,
          readOnly,
          skills: listIn(fields.get("skills")) ?? [],
          unused: keysAmong(fields, readOnly ? UNUSED_KEYS : [...UNUSED_KEYS, "permissionmode"]),
        };
      },
    },
    options,
  );
}
