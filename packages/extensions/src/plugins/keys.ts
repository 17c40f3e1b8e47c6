const MODIFIERS = ["ctrl", "alt", "shift"];
const SPELLINGS = new Map(Object.entries({ control: "ctrl", meta: "alt", option: "alt", opt: "alt", return: "enter" }));
const NAMED = /^(.|f\d\d?|enter|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right)$/u;

/** `Shift-Control-X` as `ctrl+shift+x`. Throws for a key that a terminal cannot send, or that is needed for typing. */
export function normalKey(given: string): string {
  const words = given
    .trim()
    .toLowerCase()
    .split(/(?<=\w)\s*[+-]\s*(?=\S)/)
    .map((word) => SPELLINGS.get(word) ?? word);
  const key = words.pop() ?? "";
  const held = words.includes("ctrl") || words.includes("alt") || /^f\d/.test(key);
  if (held && NAMED.test(key) && words.every((word) => MODIFIERS.includes(word)))
    return [...MODIFIERS.filter((modifier) => words.includes(modifier)), key].join("+");
  throw new Error(`The shortcut "${given}" must be a key with ctrl or alt, such as ctrl+t, or a function key.`);
}
