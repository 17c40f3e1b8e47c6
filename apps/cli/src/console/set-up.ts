import { addKey, type Provider, providerText, type SlashContext, signIn } from "@pi2/client";
import type { Option } from "@pi2/tui";

const BUILT_IN = "local";

/** Resolves to whether a provider has been chosen. */
type SetUpStep = () => Promise<unknown>;

/** Finds a first model with the user, and saves the choice. Resolves to a message for the user. */
export async function setUp(
  context: SlashContext & Required<Pick<SlashContext, "pick">>,
  report: (error: unknown) => void,
): Promise<string> {
  const { execute, pick } = context;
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
      const stored = name && (await addKey(context, name));
      return stored && use(stored.name);
    }
    const steps: Option<SetUpStep>[] = [
      ...found.map((provider) => optionOf(provider, () => useFound(provider))),
      { label: "Paste a key", detail: "Anthropic, OpenAI, DeepSeek, Google and more", value: pasteKey },
      {
        label: "Sign in",
        detail: providers.flatMap(({ name, can_sign_in }) => (can_sign_in ? name : [])).join(", "),
        value: () => signIn(context),
      },
      {
        label: "The built-in local model",
        detail: "no key and no server; asks before its download",
        value: () => use(BUILT_IN),
      },
    ];
    const step = await pick("Welcome. Which model should pi2 use?", steps);
    if (!step) return "No model is set up. /provider chooses one, and pi2 -e URL uses any OpenAI-compatible server.";
    if (await step().catch(report)) return save(context);
  }
}

async function save({ execute }: SlashContext): Promise<string> {
  const { file } = await execute({ type: "save_choice" });
  const { provider, model } = await execute({ type: "state" });
  return [
    `pi2 will use ${model ? `${model}, from ` : ""}${provider}. /provider and /model switch to another.`,
    `Saved in ${file}.`,
    ...(provider === BUILT_IN ? ["At your first prompt, pi2 asks whether to download it."] : []),
  ].join("\n");
}
