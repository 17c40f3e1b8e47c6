// Edits valid JSON as text, so that all around the edit keeps its layout.

interface Member {
  key: string;
  /** Just after the brace or comma before it. */
  start: number;
  valueStart: number;
  end: number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

/** The members of the object that opens at `open`. */
function membersAt(text: string, open: number): Member[] {
  const members: Member[] = [];
  let [depth, start] = [0, open + 1];
  let member: Member | undefined;
  for (const { 0: token, index } of text.slice(open + 1).matchAll(TOKEN)) {
    const at = open + 1 + index;
    if (depth === 0 && token === "}") break;
    if (depth === 0 && token === ",") [member, start] = [undefined, at + 1];
    else if (!member) {
      member = { key: JSON.parse(token), start, valueStart: 0, end: 0 };
      members.push(member);
    } else if (token !== ":") {
      member.valueStart ||= at;
      member.end = at + token.length;
      depth += Number(/^[{[]/.test(token)) - Number(/^[}\]]/.test(token));
    }
  }
  return members;
}

/** `text` with the value at `path` as `original` has it, or without it. */
export function withValueOf(
  text: string,
  original: string,
  [key, ...rest]: readonly string[],
  [open, originalOpen] = [text.indexOf("{"), original.indexOf("{")],
): string {
  const [ours, theirs] = [
    membersAt(text, open),
    original[originalOpen] === "{" ? membersAt(original, originalOpen) : [],
  ];
  const [own, wanted] = [ours, theirs].map((members) => members.findLast((member) => member.key === key));
  const splice = (from: number, to: number, part = "") => text.slice(0, from) + part + text.slice(to);
  if (own && rest.length > 0 && text[own.valueStart] === "{")
    return withValueOf(text, original, rest, [own.valueStart, wanted?.valueStart ?? -1]);
  if (own && wanted) return splice(own.valueStart, own.end, original.slice(wanted.valueStart, wanted.end));
  if (own) {
    const at = ours.indexOf(own);
    return splice(ours[at - 1]?.end ?? own.start, at === 0 ? (ours[1]?.start ?? own.end) : own.end);
  }
  if (!wanted) return text;
  const member = original.slice(wanted.start, wanted.end);
  const earlier = theirs.slice(0, theirs.indexOf(wanted)).map((each) => each.key);
  const previous = ours.findLast((each) => earlier.includes(each.key));
  if (previous) return splice(previous.end, previous.end, `,${member}`);
  return splice(open + 1, open + 1, ours.length > 0 ? `${member},` : member);
}
