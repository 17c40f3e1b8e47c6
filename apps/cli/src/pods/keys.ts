import { createHmac } from "node:crypto";
import { generatedKey, readKey, redactKeys, removeKey, type Setup } from "@pi2/sdk/manage";

export const instanceOf = (model: string) => `pod[${model}]`;

const secretOf = (pod: string) => `pods/${pod}`;
const derived = (secret: string, model: string) =>
  createHmac("sha256", secret).update(model).digest("hex").slice(0, 48);

/** The same for each start of that name on that pod, so that open sessions and other clients outlast a restart. */
export async function keyFor(setup: Setup, pod: string, model: string): Promise<string> {
  return derived(await generatedKey(setup, secretOf(pod)), model);
}

/** Masks every key in a model's log, also its own if that is no longer stored. */
export function logMasker(setup: Setup, pods: readonly string[], model: string): (line: string) => string {
  const own = pods.flatMap((pod) => readKey(setup, secretOf(pod)) ?? []).map((secret) => derived(secret, model));
  const mask = `[REDACTED:${instanceOf(model)}]`;
  return (line) => own.reduce((rest, key) => rest.replaceAll(key, mask), redactKeys(setup, line));
}

/** Removes the keys of models, and with `pod` the secret that they were made from. */
export async function forgetKeys(setup: Setup, models: readonly string[], pod?: string): Promise<void> {
  const names = [...models.map(instanceOf), ...(pod ? [secretOf(pod)] : [])];
  for (const name of names) if (readKey(setup, name)) await removeKey(setup, name);
}
