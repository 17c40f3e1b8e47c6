// Reads `goal: … until: …`, as it is after Slack and the keyboard have changed it.

export interface GoalText {
  goal: string;
  until: string[];
}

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

function commandOf(text: string): string {
  const typed = TYPED.reduce((done, [from, to]) => done.replace(from, to), text).trim();
  const block = /^```(?:(?:ba|z)?sh\n|shell\n|console\n)?(.*?)```\.?$/s.exec(typed);
  return ((block ?? /^`([^`]+)`[.,]?$/.exec(typed))?.[1] ?? typed).trim();
}

/** Nothing unless the text starts with `goal:`. */
export function parseGoal(message: string): GoalText | undefined {
  const start = START.exec(message.trim())?.[0];
  if (start === undefined) return undefined;
  const text = message.trim().slice(start.length);
  const parts: string[] = [];
  let from = 0;
  for (const { 0: found, index, groups } of text.matchAll(CODE_OR_LABEL)) {
    if (!groups?.label) continue;
    parts.push(text.slice(from, index));
    from = index + found.length;
  }
  const [goal = "", ...commands] = [...parts, text.slice(from)];
  return { goal: goal.trim().replace(/\s*[,;]$/, ""), until: commands.map(commandOf).filter(Boolean) };
}
