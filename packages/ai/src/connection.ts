import type { ModelInfo } from "./contract.ts";
import type { Transport } from "./http/transport.ts";
import type { JsonObject } from "./messages.ts";
import type { OptionalFields } from "./optional-fields.ts";
import type { Quirks } from "./profiles.ts";
import type { Traits } from "./traits.ts";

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
