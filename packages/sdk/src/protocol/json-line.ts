/** JSON leaves these as they are, but some line readers end a line at them, and terminals obey the C1 controls. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029]/g;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** `value` as one line, whatever its strings hold, with the newline that ends it. */
export function jsonLine(value: object): string {
  return `${JSON.stringify(value).replace(UNSAFE, escaped)}\n`;
}
