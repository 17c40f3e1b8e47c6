import { messageOf } from "@pi2/agent-core/internal";
import { didYouMean, UsageError } from "@pi2/ai/text";
import { checkRule, type FurtherRules } from "@pi2/tools/internal";
import { addGrant, grantsFile, readGrants } from "../config/grants.ts";
import { isMcpTool } from "../config/mcp-files.ts";
import { expandHome, type Places } from "../config/places.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Setup } from "../setup/setup.ts";

export type RuleList = "allow" | "deny";

export interface ListedRule {
  /** Only Claude Code's settings have rules that `ask`. */
  list: RuleList | "ask";
  rule: string;
  /** `project` is remembered in the approvals file, and `session` only until pi2 exits. `claude` is Claude Code's settings. */
  source: "flag" | "config" | "claude" | "project" | "session";
  /** It holds for the file tools, and not for commands, which need that folder. */
  file_tools_only?: true;
}

const LISTS = ["allow", "deny"] as const;

/** The allow and deny rules of the options, the config and earlier answers. */
export class Rules {
  readonly #options: SessionOptions;
  readonly #setup: Setup;
  readonly #notify: (message: string) => void;
  readonly #changed: () => void;
  #all: ListedRule[] = [];

  constructor(options: SessionOptions, setup: Setup, notify: (message: string) => void, changed: () => void) {
    this.#options = options;
    this.#setup = setup;
    this.#notify = notify;
    this.#changed = changed;
    this.read();
  }

  get all(): readonly ListedRule[] {
    return this.#all;
  }

  /** Reads the config's rules and the approvals file anew. Throws, and changes nothing, if a rule is wrong. */
  read(): void {
    const { config, places } = this.#setup;
    const grants = readGrants(places, this.#notify);
    const stored = LISTS.flatMap((list) => {
      const remembered = grants.flatMap((grant) => grant[list] ?? []);
      return [
        ...checked(list, "flag", this.#options[list], `--${list}`),
        ...checked(list, "config", config.permissions?.[list], `permissions.${list} in the config`),
        ...checked(list, "claude", list === "deny" ? config.claudeRules?.deny : [], "Claude Code's settings"),
        ...checked(list, "project", [...new Set(remembered)], grantsFile(places)),
      ];
    });
    const { ask = [], denyFileTools = [] } = config.claudeRules ?? {};
    const further = [
      ...denyFileTools.map((rule): ListedRule => ({ list: "deny", rule, source: "claude", file_tools_only: true })),
      ...ask.map((rule): ListedRule => ({ list: "ask", rule, source: "claude" })),
    ];
    this.#use([...stored, ...further, ...this.#all.filter(({ source }) => source === "session")]);
  }

  /** For a toolbox in the project itself, or in a checkout of it. */
  in(root: string): Record<RuleList, string[]> & { further?: FurtherRules } {
    const { places } = this.#setup;
    const of = (list: ListedRule["list"], fileToolsOnly?: true) => {
      const rules = this.#all.flatMap((each) =>
        each.list === list && each.file_tools_only === fileToolsOnly ? each.rule : [],
      );
      if (root === places.root) return rules;
      return rules.flatMap((rule) =>
        list === "allow"
          ? [rule, ...forCopy(rule, "read", places)]
          : [rule, anchored(rule, places.root), ...forCopy(rule, "read|write", places)],
      );
    };
    const further = { ask: of("ask"), denyFileTools: of("deny", true) };
    const hasFurther = further.ask.length + further.denyFileTools.length > 0;
    return { allow: of("allow"), deny: of("deny"), ...(hasFurther && { further }) };
  }

  /** Remembers a rule that has been checked. */
  add(list: RuleList, rule: string): void {
    const isRemembered = ({ source }: ListedRule) => source === "project" || source === "session";
    if (this.#all.some((each) => each.list === list && each.rule === rule && isRemembered(each))) return;
    let source: ListedRule["source"] = "session";
    try {
      if (!this.#options.remember) {
        addGrant(this.#setup.places, { [list]: rule });
        source = "project";
      } else if (list === "allow") this.#options.remember(rule);
    } catch (error) {
      this.#notify(`That answer holds only until pi2 exits: ${messageOf(error)}.`);
    }
    this.#use([...this.#all, { list, rule, source }]);
  }

  /** Stops applying these. It is for the caller to take them out of the approvals file. */
  drop(rules: ListedRule[]): void {
    this.#use(this.#all.filter((each) => !rules.includes(each)));
  }

  /** A rule that names no tool is a typo, and as a deny rule it would protect nothing. */
  checkToolNames(names: string[]): void {
    for (const { rule, source } of this.#all) {
      const problem = source !== "claude" && namesNoTool(rule, names);
      // A config may be written for tools that only some sessions have.
      if (problem && source === "flag") throw new UsageError(problem);
      if (problem) this.#notify(problem);
    }
  }

  #use(rules: ListedRule[]): void {
    const same = JSON.stringify(rules) === JSON.stringify(this.#all);
    this.#all = rules;
    if (!same) this.#changed();
  }
}

export function namesNoTool(rule: string, names: string[]): string | undefined {
  if (!/^[\w.-]+$/.test(rule) || names.includes(rule) || isMcpTool(rule) || /^(bash|confined)$/i.test(rule))
    return undefined;
  return `The rule "${rule}" names no tool.${didYouMean(rule, names)} The tools are: ${names.join(", ")}.`;
}

function checked(list: RuleList, source: ListedRule["source"], rules: readonly string[] = [], where: string) {
  try {
    for (const rule of rules) checkRule(rule, list);
    return rules.map((rule): ListedRule => ({ list, rule, source }));
  } catch (error) {
    throw new UsageError(`${where}: ${messageOf(error)}`);
  }
}

/** A rule of these kinds that names a file of the project by its whole path also covers a checkout's copy. */
function forCopy(rule: string, kinds: string, { root, home }: Places): string[] {
  const [, kind, given = ""] = new RegExp(`^\\s*(${kinds})\\((.*)\\)\\s*$`, "i").exec(rule) ?? [];
  const pattern = expandHome(given.trim(), home);
  return pattern.startsWith(`${root}/`) ? [`${kind}(.${pattern.slice(root.length)})`] : [];
}

/** In a checkout a relative path rule means the checkout's files, and must still cover the project's own. */
function anchored(rule: string, root: string): string {
  return rule.replace(/^\s*(read|write)\(\s*(?:\.\/)?(?![/~])(.*)\)\s*$/i, (_, kind, pattern: string) => {
    const anyDepth = pattern.replace(/\/$/, "").includes("/") ? "" : "**/";
    return `${kind}(${root.replace(/[*?[\]{}()\\]/g, "\\$&")}/${anyDepth}${pattern})`;
  });
}
