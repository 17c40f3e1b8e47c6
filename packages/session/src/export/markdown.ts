import { oneLine } from "../digest.ts";
import type { Block, Renderer } from "./export.ts";

export const markdown: Renderer = {
  start: (title) => `# ${inline(title)}\n`,
  message: (_, speaker, blocks) =>
    [...(speaker ? [`## ${inline(speaker.name)}`] : []), ...blocks.map(block)].map((text) => `\n${text}\n`).join(""),
  note: (text) => `\n*${inline(text)}*\n`,
  end: "",
};

function block(block: Block): string {
  if ("image" in block) return `![image](${block.image})`;
  if ("text" in block) return prose(block.text);
  return `**${inline(block.label)}**\n\n${fenced(block.code)}`;
}

const inline = (text: string) => oneLine(text).replace(/[\\`*[\]<>&]|\b_|_\b/g, "\\$&");

function fenced(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${code.replace(/\n$/, "")}\n${fence}`;
}

/**
 * Models write Markdown, which is kept. But outside code, tags and images are escaped, so that a viewer runs and
 * fetches nothing; and a fence left open is closed, so that it cannot swallow the messages after it.
 */
function prose(text: string): string {
  let fence: { indent: RegExp; marks: string } | undefined;
  const lines = text.split("\n").map((whole) => {
    const line = fence ? whole.replace(fence.indent, "") : whole;
    const [, indent = "", marks, rest = ""] = /^( *)(`{3,}(?=[^`]*$)|~{3,})(.*)$/s.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence.marks) && indent.length < 4 && /^[ \t]*$/.test(rest)) fence = undefined;
      return line;
    }
    if (!marks) return escaped(line);
    // An indented fence would end with its list item. Moved to the margin, it ends only where we think it does.
    fence = { indent: new RegExp(`^ {0,${indent.length}}`), marks };
    return line.trimStart();
  });
  return [...lines, ...(fence ? [fence.marks] : [])].join("\n");
}

/** Passes over what is escaped already, and over code spans. */
function escaped(line: string): string {
  return line.replace(/\\.|(?<!`)(`+)(?!`)[^`|]+\1(?!`)|[<`]|!(?=\[)/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}
