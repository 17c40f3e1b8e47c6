import { messageOf, type Prompter } from "@pi2/agent-core";
import { checkRule, createTools, type Mode, type Toolbox } from "@pi2/tools";
import { addGrant, grantsFile, readGrants } from "./config/grants.ts";
import type { SessionEvent } from "./events.ts";
import { credentialsFile } from "./keys/keyring.ts";
import { withoutKeys } from "./keys/secrets.ts";
import type { SessionOptions } from "./options.ts";
import { sessionFolder } from "./project-sessions.ts";
import type { Setup } from "./setup.ts";
import { UsageError } from "./usage-error.ts";

/** The tools, under the rules and the sandbox that the options, the config and earlier answers add up to. */
export async function guardedToolbox(
  options: SessionOptions,
  setup: Setup,
  mode: () => Mode,
  emit: (event: SessionEvent) => void,
): Promise<Toolbox> {
  const { config, places, redactor } = setup;
  const notify = (message: string) => emit({ type: "notice", message });
  const remembered = readGrants(places, notify).flatMap(({ allow }) => allow ?? []);
  const required = options.sandbox === true;

  const toolbox = createTools({
    cwd: places.cwd,
    home: places.home,
    workspace: places.workspace,
    cacheDir: places.cache,
    env: withoutKeys(setup, config.bash?.passEnv),
    redactor,
    // The config may hold keys, and it and the approvals decide what later runs may do.
    secretPaths: [config.file, credentialsFile(places.config), grantsFile(places)],
    mode,
    allow: [
      ...checked(options.allow, "--allow"),
      ...checked(config.permissions?.allow, "permissions.allow in the config"),
      ...checked(remembered, grantsFile(places)),
    ],
    deny: [...checked(options.deny, "--deny"), ...checked(config.permissions?.deny, "permissions.deny in the config")],
    prompter: options.prompter && announcing(options.prompter, emit),
    remember(rule) {
      try {
        addGrant(places, { allow: rule });
      } catch (error) {
        notify(`That answer holds only until pi2 exits: ${messageOf(error)}.`);
      }
    },
    sandbox: {
      enabled: () => options.sandbox ?? mode() === "auto",
      required,
      network: options.sandboxNetwork ?? config.sandbox?.network,
      writable: config.sandbox?.writable,
      hidden: [places.config, places.data, sessionFolder(setup)],
      notify,
    },
  });
  const obstacle = required ? await toolbox.probeSandbox() : undefined;
  if (!obstacle) return toolbox;
  await toolbox.dispose();
  throw new UsageError(`--sandbox on: ${obstacle}`);
}

function checked(rules: readonly string[] = [], source: string): readonly string[] {
  try {
    for (const rule of rules) checkRule(rule);
    return rules;
  } catch (error) {
    throw new UsageError(`${source}: ${messageOf(error)}`);
  }
}

/** Each question is an event too, whichever front end answers it. */
function announcing(prompter: Prompter, emit: (event: SessionEvent) => void): Prompter {
  let asked = 0;
  return {
    permission(question, signal) {
      emit({ type: "permission_request", permission_id: String(++asked), ...question });
      return prompter.permission(question, signal);
    },
  };
}
