/** Such as `0.4s`, `12s` or `3m 05s`. */
export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 10) return `${Math.ceil(ms / 100) / 10}s`;
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, "0")}s`;
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Such as `50,000`. */
export const inFull = (count: number) => count.toLocaleString("en");
