import type { ModelInfo, Reasoning } from "./contract.ts";
import type { Transport } from "./http/transport.ts";
import type { JsonObject } from "./messages.ts";
import type { OptionalFields } from "./optional-fields.ts";
import type { Quirks } from "./profiles.ts";
import type { Traits } from "./traits.ts";
import { nearestEffort } from "./traits.ts";

/** All that a wire needs for one request to one model. */
export interface Connection {
  info: ModelInfo;
  traits: Traits;
  quirks: Quirks;
  baseUrl: URL;
  /** The key among them. */
  headers: Record<string, string>;
  extraBody?: JsonObject;
  /** The key is the token of a sign-in, under which the service takes less. */
  subscription: boolean;
  transport: Transport;
  optionalFields: OptionalFields;
  /** The request's, in a form that fits any header or field. */
  conversationId: string;
}

/** The reasoning effort that this model accepts, in the words of OpenAI's wires; undefined to send none. */
export function effortFor(wanted: Reasoning | undefined, { traits, quirks }: Connection) {
  const accepted = traits.efforts ?? quirks.efforts;
  // A model that we know nothing of may not think at all, and then it refuses even "none".
  if (!accepted && wanted === "off") return undefined;
  const level = nearestEffort(wanted, accepted ?? ["low", "medium", "high"]);
  return level === "off" ? "none" : level;
}
