import { closeSync, openSync, readSync, statSync } from "node:fs";
import { ProviderError } from "@pi2/ai";

export function checkGguf(path: string): void {
  if (statSync(path).isFile() && magicOf(path) === "GGUF") return;
  throw new ProviderError("other", `${path} is not a GGUF file, which is the only kind that the local engine runs.`);
}

function magicOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const start = Buffer.alloc(4);
    readSync(file, start);
    return start.toString("latin1");
  } finally {
    closeSync(file);
  }
}
