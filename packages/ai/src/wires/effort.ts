import type { Connection } from "../connection.ts";
import type { Reasoning } from "../contract.ts";
import { nearestEffort } from "../traits.ts";

/** The reasoning effort that this model accepts, in the words of OpenAI's wires; undefined to send none. */
export function effortFor(wanted: Reasoning | undefined, { traits, quirks }: Connection) {
  const accepted = traits.efforts ?? quirks.efforts;
  // A model that we know nothing of may not think at all, and then it refuses even "none".
  if (!accepted && wanted === "off") return undefined;
  const level = nearestEffort(wanted, accepted ?? ["low", "medium", "high"]);
  return level === "off" ? "none" : level;
}
