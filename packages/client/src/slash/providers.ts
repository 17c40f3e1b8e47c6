import { oneOf, table, UsageError } from "@pi2/ai/text";
import type { Answer } from "@pi2/sdk";
import { counted } from "../wording/figures.ts";
import { canSend, type SlashCommand, type SlashContext } from "./command.ts";

export type Provider = Answer<"providers">["providers"][number];

export function providerText({ kind, key_source, models }: Provider): string {
  if (models) return `running, with ${counted(models.length, "model")}`;
  if (key_source) return `key in ${key_source}`;
  return { server: "a server of yours", key: "needs a key", open: "needs no stored key" }[kind];
}

/** The line to show or store, without a key that was typed after `/provider add NAME`. */
export const withoutKey = (line: string) => line.replace(/^(\/provider\s+(?:add|key)\s+\S+).*/is, "$1");

/** Asks for the key of a profile or an instance, and stores it. Resolves to nothing if the user declines. */
export async function addKey({ execute, ask }: SlashContext, instance: string): Promise<Answer<"add_key"> | undefined> {
  const [, given = "", label] = /^([^[]*)(?:\[(.*)\])?$/.exec(instance) ?? [];
  const names = (await execute({ type: "providers" })).providers.map(({ name }) => name);
  // Before the key is typed for nothing.
  const base = oneOf(
    "provider",
    given,
    names.filter((name) => !name.includes("[")),
  );
  const token = await ask?.(`Key for ${instance}:`, { masked: true });
  return token ? execute({ type: "add_key", base, label, token }) : undefined;
}

async function provider(context: SlashContext, argument: string): Promise<string> {
  const { execute, pick } = context;
  const use = async (name: string) => `provider: ${(await execute({ type: "set_provider", name })).name}`;
  const useWithKey = async (name: string, switching = true) => {
    const stored = await addKey(context, name);
    if (!stored) return "No key was stored.";
    return switching ? `${stored.message}\n${await use(stored.name)}` : stored.message;
  };

  const [word = "", name, ...rest] = argument.split(/\s+/);
  if (/^(add|key)$/i.test(word)) {
    if (!context.ask)
      throw new UsageError("A key cannot be entered here. Store it in a terminal, with pi2 --set-key NAME.");
    if (name && rest.length === 0) return useWithKey(name, /add/i.test(word));
    throw new UsageError(`Give the name alone, as in /provider ${word} deepseek[work]. The key is asked for next.`);
  }
  if (argument) return use(argument);

  const state = await execute({ type: "state" });
  if (!canSend(context, "providers")) return `provider: ${state.provider}`;
  const lacksKey = ({ kind, key_source }: Provider) => kind === "key" && !key_source;
  const { providers } = await execute({ type: "providers" });
  providers.sort((a, b) => Number(lacksKey(a)) - Number(lacksKey(b)));
  if (!pick) {
    const rows = providers.map((each) => [each.name === state.provider ? "*" : " ", each.name, providerText(each)]);
    return `provider: ${state.provider}\n${table(rows)}`;
  }
  const picked = await pick<Provider | "auto">("Provider", [
    {
      label: `Auto mode: ${state.auto ? "on" : "off"}`,
      detail: "a light or a pro model for each turn; Enter switches it",
      value: "auto",
    },
    ...providers.map((value) => ({
      label: value.name,
      detail: providerText(value),
      value,
      current: value.name === state.provider,
    })),
  ]);
  if (picked === "auto") return `auto: ${(await execute({ type: "set_auto", on: !state.auto })).on ? "on" : "off"}`;
  return picked ? (lacksKey(picked) ? useWithKey(picked.name) : use(picked.name)) : "";
}

/** Signs in, and switches to that provider. Resolves to what happened, or to nothing if the user declines. */
export async function signIn({ execute, pick }: SlashContext, given = ""): Promise<string | undefined> {
  const able = (await execute({ type: "providers" })).providers.flatMap(({ name, can_sign_in }) =>
    can_sign_in ? name : [],
  );
  if (!given && !pick) throw new UsageError(`Say where to sign in: ${able.map((name) => `/login ${name}`).join(", ")}`);
  const name =
    given ||
    (await pick?.(
      "Sign in to",
      able.map((value) => ({ label: value, value })),
    ));
  if (!name) return undefined;
  const { message } = await execute({ type: "login", name });
  return `${message}\nprovider: ${(await execute({ type: "set_provider", name })).name}`;
}

export const PROVIDER_COMMANDS: Record<string, SlashCommand> = {
  provider: {
    help: "Switch provider. add stores a key and switches; key only stores",
    argument: "[add|key] name",
    run: provider,
  },
  login: {
    help: "Sign in to a provider",
    argument: "provider",
    sends: "login",
    exclusive: true,
    run: async (context, name) => (await signIn(context, name)) ?? "",
  },
};
