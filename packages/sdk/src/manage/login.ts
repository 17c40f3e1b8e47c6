import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type LoginContext, Transport } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import { knownProfiles, parseInstance } from "../providers/registry.ts";
import { howToGiveKey, issuerOf } from "../setup/key-sources.ts";
import type { Setup } from "../setup/setup.ts";
import { shadowedKeyWarning } from "./keys.ts";

/** Signs in, and stores the result under the instance's name. Resolves to what happened, in words. */
export async function login(setup: Setup, name: string, user: Pick<LoginContext, "visit" | "signal">): Promise<string> {
  const instance = parseInstance(name, setup.config);
  const oauth = instance.known?.oauth;
  if (!oauth) {
    const able = [...knownProfiles(setup.config)].flatMap(([name, profile]) => (profile.oauth ? name : []));
    throw new UsageError(
      `pi2 can sign in only to ${new Intl.ListFormat("en-GB").format(able)}. For ${instance.profile}, ${howToGiveKey(instance)}`,
    );
  }
  const context = {
    transport: new Transport(setup.env),
    issuer: issuerOf(instance, setup),
    installationId: installationId(setup),
  };
  await setup.keyring.put(instance.name, await oauth.login({ ...context, ...user }));
  return `Signed in to ${instance.name}; that is stored in ${setup.keyring.where}.${shadowedKeyWarning(instance.name, setup)}`;
}

/** Random, and sent only to a service that the user signs in to. */
function installationId({ places }: Setup): string {
  const file = join(places.data, "installation-id");
  mkdirSync(places.data, { recursive: true, mode: 0o700 });
  if (!existsSync(file)) writeFileSync(file, `${randomUUID()}\n`);
  return readFileSync(file, "utf8").trim();
}
