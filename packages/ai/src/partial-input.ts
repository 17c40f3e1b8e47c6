import { JSONParser } from "@streamparser/json";
import { isJsonObject, type JsonObject } from "./messages.ts";

/** Reads a call's arguments while they stream. Each delta is parsed once, so the cost is linear in their size. */
export class PartialInput {
  /** The arguments so far, with an unfinished string as far as it has come. Updated in place. */
  value: JsonObject = {};
  readonly #parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
  #broken = false;

  constructor() {
    // This is only a preview; the finished call is parsed, and repaired, by itself.
    this.#parser.onError = () => {
      this.#broken = true;
    };
    this.#parser.onValue = ({ value, key, parent, stack, partial }) => {
      if (partial && typeof value === "string" && parent && key !== undefined && key !== "__proto__") {
        Reflect.set(parent, key, value);
      } else if (!partial && Array.isArray(parent) && typeof key === "number") {
        // The parser has pushed the finished item after our preview of it.
        parent.splice(key, parent.length - key - 1);
      }
      const root = stack[1]?.value ?? parent ?? value;
      if (isJsonObject(root)) this.value = root;
    };
  }

  push(delta: string): JsonObject {
    if (!this.#broken) this.#parser.write(delta);
    return this.value;
  }
}
