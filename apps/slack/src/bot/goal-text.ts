// Reads `goal: … until: …`, as it is after Slack and the keyboard have changed it.

export interface GoalText {
  goal: string;
  until: string[];
}

/** Someone else's words, which come after the sender's own. They must not become a command. */
export const FORWARDED = /\n\(Forwarded, as context only: .*/s;
const START = /^[*_]*goal[*_]*\s*:[*_]*(?=\s)|^goal\s*:/i;
/** A piece of code, in which nothing is a label, or else the label. */
const CODE_OR_LABEL = /```.*?```|`[^`\n]*`|(?<=^|[\s,;.])(?<label>\*until:\*|\*until\*:|_until:_|until ?:)/gis;

/** What a keyboard's smart punctuation and Slack's links have made of a command. */
const TYPED: [RegExp, string][] = [
  [/[“”„‟]/g, '"'],
  [/[‘’‚‛]/g, "'"],
  [/(?<=^|\s)[—–]/g, "--"],
  [/…/g, "..."],
  [/[\u00a0\u2007\u202f]/g, " "],
  [/[\u200b\ufeff]/g, ""],
  [/\r\n?/g, "\n"],
];

/** The command that `text` starts with, as code or up to the end of the line, and what follows it. */
function commandIn(given: string): [command: string, rest: string] {
  const text = given.trim();
  const code = /^```(?:(?:(?:ba|z)?sh|shell|console)\r?\n)?(.*?)```|^`([^`\n]+)`.*?$/ms.exec(text);
  const [whole = "", block, span] = code?.index === 0 ? code : (/^.*/.exec(text) ?? []);
  const command = block ?? span ?? whole.replace(/(?<=[a-z\d])\.$/i, "");
  return [TYPED.reduce((done, [from, to]) => done.replace(from, to), command).trim(), text.slice(whole.length).trim()];
}

/** Nothing unless the text starts with `goal:`. */
export function parseGoal(message: string): GoalText | undefined {
  const own = message.replace(FORWARDED, "").trim();
  const start = START.exec(own)?.[0];
  if (start === undefined) return undefined;
  const text = own.slice(start.length);
  const parts: string[] = [];
  let from = 0;
  for (const { 0: found, index, groups } of text.matchAll(CODE_OR_LABEL)) {
    if (!groups?.label) continue;
    parts.push(text.slice(from, index));
    from = index + found.length;
  }
  const [task = "", ...checks] = [...parts, text.slice(from)];
  const commands = checks.map(commandIn);
  return {
    goal: [task.trim().replace(/\s*[,;]$/, ""), ...commands.map(([, rest]) => rest)].filter(Boolean).join("\n"),
    until: commands.map(([command]) => command).filter(Boolean),
  };
}
