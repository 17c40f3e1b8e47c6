import { createHash, createHmac, randomBytes, randomInt } from "node:crypto";
import { type Json, object, parse, string } from "./json.ts";

/** Issues tokens that only the same server accepts, and only unchanged. */
export class Signer {
  readonly #key = randomBytes(32);

  seal(facts: Json): string {
    return this.#sign(Buffer.from(JSON.stringify(facts)));
  }

  open(token: unknown): Json | undefined {
    const payload = Buffer.from(string(token), "base64").subarray(32);
    return this.#sign(payload) === token ? object(parse(payload.toString())) : undefined;
  }

  #sign(payload: Buffer): string {
    return Buffer.concat([createHmac("sha256", this.#key).update(payload).digest(), payload]).toString("base64");
  }
}

export const digest = (text: string): string => createHash("sha256").update(text).digest("base64");

const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

export const newId = (prefix: string, length = 24): string =>
  prefix + Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
