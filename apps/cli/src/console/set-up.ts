import type { Option } from "@pi2/tui";
import { addKey, type Provider, providerText, signIn } from "../slash/providers.ts";
import type { Front } from "../slash/slash.ts";

const BUILT_IN = "local";

/** Resolves to whether a provider has been chosen. */
type Way = () => Promise<unknown>;

/** Finds a first model with the user, and saves the choice. Resolves to what came of it, in words. */
export async function setUp(front: Required<Front>, report: (error: unknown) => void): Promise<string> {
  const { execute, pick } = front;
  const use = (name: string) => execute({ type: "set_provider", name });
  const optionOf = <Value>(provider: Provider, value: Value) => ({
    label: provider.name,
    detail: providerText(provider),
    value,
  });

  async function useFound({ name, models = [] }: Provider) {
    const model =
      models.length > 1
        ? await pick(
            "Which model?",
            models.map((value) => ({ label: value, value })),
          )
        : models[0];
    if (models.length > 0 && !model) return false;
    await use(name);
    return !model || execute({ type: "set_model", model });
  }

  for (;;) {
    const { providers } = await execute({ type: "providers", look: true });
    const found = providers.filter(({ kind, key_source, models }) => (kind === "server" ? models?.length : key_source));
    async function pasteKey() {
      const services = providers.filter(({ kind, takes_key }) => kind !== "server" && takes_key);
      const name = await pick(
        "A key for which service?",
        services.map(({ name }) => ({ label: name, value: name })),
      );
      const stored = name && (await addKey(front, name));
      return stored && use(stored.name);
    }
    const ways: Option<Way>[] = [
      ...found.map((provider) => optionOf(provider, () => useFound(provider))),
      { label: "Paste a key", detail: "Anthropic, OpenAI, DeepSeek, Google and more", value: pasteKey },
      {
        label: "Sign in",
        detail: providers.flatMap(({ name, can_sign_in }) => (can_sign_in ? name : [])).join(", "),
        value: () => signIn(front),
      },
      {
        label: "The built-in local model",
        detail: "no key and no server; asks before its download",
        value: () => use(BUILT_IN),
      },
    ];
    const way = await pick("Welcome. Which model should pi2 use?", ways);
    if (!way) return "No model is set up. /provider chooses one, and pi2 -e URL uses any OpenAI-compatible server.";
    if (await way().catch(report)) return save(front);
  }
}

async function save({ execute }: Front): Promise<string> {
  const { file } = await execute({ type: "save_choice" });
  const { provider, model } = await execute({ type: "state" });
  return [
    `pi2 will use ${model ? `${model}, from ` : ""}${provider}. /provider and /model switch to another.`,
    `Saved in ${file}.`,
    ...(provider === BUILT_IN ? ["At your first prompt, pi2 asks whether to download it."] : []),
  ].join("\n");
}
