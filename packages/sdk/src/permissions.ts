import { join } from "node:path";
import type { Coverage, PermissionAnswer, PermissionQuestion, Prompter } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { createTools, MODES, type Mode, type Toolbox } from "@pi2/tools";
import { checkRule } from "@pi2/tools/internal";
import { addGrant, grantsFile, readGrants } from "./config/grants.ts";
import type { SessionEvent } from "./events.ts";
import { arrivesLater } from "./extensions/extension.ts";
import { userServerFiles } from "./extensions/mcp.ts";
import { credentialsFile } from "./keys/keyring.ts";
import { withoutKeys } from "./keys/secrets.ts";
import type { SessionOptions } from "./options.ts";
import { expandHome, type Places } from "./places.ts";
import { sessionFolder } from "./project-sessions.ts";
import type { Setup } from "./setup.ts";
import { didYouMean, oneOf, UsageError } from "./usage-error.ts";

export interface ToolboxOptions {
  /** Variables for every command, on top of the session's. */
  env?: Record<string, string>;
  sandbox?: { original?: string; unmasked?: string[]; network?: boolean; required?: boolean };
}

/** The mode, rules and sandbox that the options, the config and earlier answers add up to, and tools under them. */
export class Permissions {
  mode: Mode;
  /** Of the open session's checkpoints. */
  coverage?: () => Coverage;
  readonly #options: SessionOptions;
  readonly #setup: Setup;
  readonly #emit: (event: SessionEvent) => void;
  #allow: string[] = [];
  #deny: string[] = [];
  readonly #toolboxes = new Set<Toolbox>();
  #questions = 0;
  #asking: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions, setup: Setup, emit: (event: SessionEvent) => void) {
    const { config } = setup;
    this.#options = options;
    this.#setup = setup;
    this.#emit = emit;
    this.mode = oneOf("mode", options.mode ?? config.mode ?? (options.unattended ? "auto" : "normal"), MODES);
    this.readRules(config);
  }

  /** Throws, and changes nothing, if a rule is wrong. */
  readRules(config: Setup["config"]) {
    const [options, { places }] = [this.#options, this.#setup];
    const remembered = readGrants(places, this.#notify).flatMap(({ allow }) => allow ?? []);
    const allow = [
      ...checked(options.allow, "--allow"),
      ...checked(config.permissions?.allow, "permissions.allow in the config"),
      ...checked(remembered, grantsFile(places)),
    ];
    this.#deny = [
      ...checked(options.deny, "--deny"),
      ...checked(config.permissions?.deny, "permissions.deny in the config"),
    ];
    this.#allow = allow;
    return { allow, deny: this.#deny };
  }

  /** The session's own. Rejects if it has to have a sandbox, and cannot. */
  async firstToolbox(): Promise<Toolbox> {
    const { sandbox, mode = this.#setup.config.mode, unattended } = this.#options;
    const toolbox = this.toolboxIn(this.#setup.places);
    // `auto` is the default for unattended work only because of the sandbox.
    const byDefault = unattended && mode === undefined;
    const obstacle =
      sandbox === false ? byDefault && "The sandbox is off." : (sandbox || byDefault) && (await toolbox.probeSandbox());
    if (!obstacle) return toolbox;
    await toolbox.dispose();
    throw new UsageError(
      sandbox
        ? `--sandbox on: ${obstacle}`
        : `Without a sandbox, a goal needs its mode given: --mode auto or --mode yolo. ${obstacle}`,
    );
  }

  /** A rule that names no tool is a typo, and as a deny rule it would protect nothing. */
  checkToolNames(names: string[]): void {
    for (const rule of [...this.#allow, ...this.#deny]) {
      if (!/^[\w.-]+$/.test(rule) || names.includes(rule) || arrivesLater(rule) || rule.toLowerCase() === "bash")
        continue;
      const problem = `The rule "${rule}" names no tool.${didYouMean(rule, names)} The tools are: ${names.join(", ")}.`;
      // A config may be written for tools that only some sessions have.
      if ([this.#options.allow, this.#options.deny].flat().includes(rule)) throw new UsageError(problem);
      this.#notify(problem);
    }
  }

  /** For the project itself, or for a checkout of it. */
  toolboxIn(
    { cwd, workspace, root, cache }: Pick<Places, "cwd" | "workspace" | "root" | "cache">,
    extra: ToolboxOptions = {},
  ): Toolbox {
    const options = this.#options;
    const setup = this.#setup;
    const { config, places, redactor } = setup;
    const toolbox = createTools({
      ...{ cwd, workspace, redactor, home: places.home, cacheDir: cache },
      // A reload can bring a provider or a server whose key is in a variable.
      get env() {
        return withoutKeys(setup, setup.config.bash?.passEnv);
      },
      envOverrides: extra.env,
      // The config may hold keys, and it and the approvals decide what later runs may do.
      secretPaths: [config.file, ...userServerFiles(places), credentialsFile(places.config), grantsFile(places)],
      mode: () => this.mode,
      allow: root === places.root ? this.#allow : this.#allow.flatMap((rule) => [rule, ...forCopy(rule, places)]),
      deny: root === places.root ? this.#deny : this.#deny.flatMap((rule) => [rule, anchored(rule, places.root)]),
      prompter: options.prompter?.permission && this.#oneAtATime(options.prompter),
      remember: (rule) => this.#remember(rule),
      // A checkout holds only copies.
      coverage: {
        gaps: () => (root === places.root && this.coverage?.().gaps()) || [],
        isSaved: (path) => this.coverage?.().isSaved(path) ?? false,
      },
      sandbox: {
        enabled: () => options.sandbox ?? (options.keepSandbox || this.mode === "auto"),
        required: options.sandbox === true,
        network: options.sandboxNetwork ?? config.sandbox?.network,
        writable: config.sandbox?.writable,
        hidden: [places.config, places.data, sessionFolder(this.#setup)],
        // A skill may bring scripts.
        shown: [join(places.config, "skills")],
        notify: this.#toolboxes.size === 0 ? this.#notify : undefined,
        ...extra.sandbox,
      },
    });
    this.#toolboxes.add(toolbox);
    return { ...toolbox, dispose: () => toolbox.dispose().finally(() => this.#toolboxes.delete(toolbox)) };
  }

  /** Puts a question in line with the policy's own. Answers with nothing if there is nobody to ask. */
  ask(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer | undefined> | undefined {
    const { prompter } = this.#options;
    return prompter?.permission && this.#oneAtATime(prompter).permission(question, signal);
  }

  /** Ends at once whatever any of its toolboxes has running. */
  kill(): void {
    for (const toolbox of this.#toolboxes) toolbox.kill();
  }

  #notify = (message: string) => this.#emit({ type: "notice", message });

  #remember(rule: string): void {
    this.#allow.push(rule);
    try {
      if (this.#options.remember) this.#options.remember(rule);
      else addGrant(this.#setup.places, { allow: rule });
    } catch (error) {
      this.#notify(`That answer holds only until pi2 exits: ${messageOf(error)}.`);
    }
  }

  /** Workers ask at the same time. Each question is an event too, whichever front end answers it. */
  #oneAtATime(prompter: Prompter): Required<Pick<Prompter, "permission">> {
    return {
      permission: (question, signal) => {
        const answer = this.#asking.then(() => {
          const numbered = { permission_id: String(++this.#questions), ...question };
          this.#emit({ type: "permission_request", ...numbered });
          return prompter.permission?.(numbered, signal) ?? ({ decision: "no" } as const);
        });
        this.#asking = answer.catch(() => {});
        return answer;
      },
    };
  }
}

function checked(rules: readonly string[] = [], source: string): readonly string[] {
  try {
    for (const rule of rules) checkRule(rule);
    return rules;
  } catch (error) {
    throw new UsageError(`${source}: ${messageOf(error)}`);
  }
}

/** A rule to read a file of the project by its whole path also covers a checkout's copy. */
function forCopy(rule: string, { root, home }: Places): string[] {
  const pattern = expandHome(/^\s*read\((.*)\)\s*$/i.exec(rule)?.[1]?.trim() ?? "", home);
  return pattern.startsWith(`${root}/`) ? [`read(.${pattern.slice(root.length)})`] : [];
}

/** In a checkout a relative path rule means the checkout's files, and must still cover the project's own. */
function anchored(rule: string, root: string): string {
  return rule.replace(/^\s*(read|write)\(\s*(?:\.\/)?(?![/~])(.*)\)\s*$/i, (_, kind, pattern: string) => {
    const anyDepth = pattern.replace(/\/$/, "").includes("/") ? "" : "**/";
    return `${kind}(${root.replace(/[*?[\]{}()\\]/g, "\\$&")}/${anyDepth}${pattern})`;
  });
}
