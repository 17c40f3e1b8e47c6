import type { Flags } from "./flags.ts";
import type { Output } from "./output.ts";

export async function serve(_flags: Flags, _output: Output): Promise<number> {
  throw new Error("This front end is not built yet.");
}
