export const MIB = 2 ** 20;
export const GIB = 2 ** 30;

/** In the decimal gigabytes of model cards and disks. */
export const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(bytes < 1e10 ? 1 : 0)} GB`;

/** One word for a POSIX shell or fish. Backslashes go outside the quotes, since the two read them differently inside. */
export const quoted = (word: string) => `'${word.replace(/['\\]/g, "'\\$&'")}'`;

/** The last lines that are not blank, indented below a message. */
export function lastLines(lines: readonly string[], count: number): string {
  return lines
    .filter((line) => line.trim())
    .slice(-count)
    .map((line) => `\n  ${line.trim().slice(0, 400)}`)
    .join("");
}

export function masked(text: string, secrets: readonly (string | undefined)[]): string {
  return secrets.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, "[REDACTED]") : rest), text);
}

export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, "")) ?? undefined;
  } catch {
    return undefined;
  }
}
