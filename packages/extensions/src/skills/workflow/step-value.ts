// The built-in tools write for a model. A later step needs what they found, without the line numbers and notes.
import type { ToolContext } from "@pi2/agent-core";
import { type ContentPart, type JsonObject, textOf } from "@pi2/ai";

const MAX_FILE_CHARS = 1024 * 1024;
/** These answer with one text, so any more is what a hook has to tell the model, such as a failed `afterEdit`. */
const FILE_TOOLS = ["read_file", "write_file", "edit_file", "glob", "grep"];
const COMMAND_TOOLS = ["bash", "git"];
const COMMAND_NOTES = /(?:(?:^|\n)\[(?:The sandbox |Left running as job ).*\])+$/;
const NOTHING = ["[No output.]", "[The file is empty.]"];
const NUMBER = /^\d+\t/;

export interface StepResult {
  value: string;
  /** For the model, beside the workflow's result. */
  asides: ContentPart[];
}

/** Throws the tool's own words if it fails or is refused. */
export async function callStep(tool: string, input: JsonObject, context: ToolContext): Promise<StepResult> {
  const asides: ContentPart[] = [];

  async function call(input: JsonObject) {
    const { content, isError, details } = await context.callTool(tool, input);
    const parts: ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    if (isError) throw new Error(textOf({ content: parts }));
    const own = parts.filter(({ type }, index) => type === "text" && (index === 0 || !FILE_TOOLS.includes(tool)));
    asides.push(...parts.filter((part) => !own.includes(part)));
    const whole = textOf({ content: own });
    const [notes = ""] = (COMMAND_TOOLS.includes(tool) && COMMAND_NOTES.exec(whole)) || [];
    if (notes) asides.push({ type: "text", text: notes.trim() });
    const text = whole.slice(0, whole.length - notes.length);
    return { text: NOTHING.includes(text) ? "" : text, details };
  }

  let page = await call(input);
  const linesOf = () => page.text.split("\n").filter((line) => NUMBER.test(line));
  // A folder's entries have no numbers, nor need a plugin's read_file give any.
  const isNumbered = linesOf().length > 0 && page.text.split("\n").every((line) => /^(\d+\t|\[)/.test(line));
  if (tool !== "read_file" || !isNumbered) return { value: page.text, asides };

  let wanted = Number(input.limit ?? Infinity);
  for (let value = ""; ; ) {
    const lines = linesOf();
    value += lines.map((line) => `${line.replace(NUMBER, "")}\n`).join("");
    wanted -= lines.length;
    // To pass on part of a file as if it were all could lose the rest.
    if (/^\[Long lines are clipped/m.test(page.text)) throw new Error("The file has lines too long to pass on.");
    if (value.length > MAX_FILE_CHARS) throw new Error("The file is too long to pass on: more than 1 MB.");
    const [, offset] = /^\[Lines .* offset (\d+)\.\]$/m.exec(page.text) ?? [];
    if (!offset && page.details?.noFinalNewline) return { value: value.slice(0, -1), asides };
    if (!offset || wanted <= 0) return { value, asides };
    page = await call({ ...input, offset: Number(offset), ...(wanted < Infinity && { limit: wanted }) });
  }
}
