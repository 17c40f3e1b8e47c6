import { isAbsolute } from "node:path";
import { isWithin, realPath } from "../paths.ts";
import { pathSource, textSource, whole } from "../text/wildcards.ts";
import { withLinksFollowed } from "./deny-rules.ts";
import { ANYWHERE, anchored, type CommandKind, parseRule, type Rule } from "./rule.ts";

interface AllowRule extends Rule {
  matcher: RegExp;
  /** The pattern without its wildcards. */
  spelled: string;
}

/** Allow rules are read narrowly: without a wildcard, each admits one command, path or host. */
export class AllowRules {
  readonly #rules: AllowRule[] = [];
  readonly #root: string;
  readonly #home: string;

  constructor(rules: string[], root: string, home: string) {
    this.#root = root;
    this.#home = home;
    for (const rule of rules) this.add(rule);
  }

  add(text: string): void {
    const rule = parseRule(text);
    const isPath = rule.kind === "read" || rule.kind === "write";
    const pattern = isPath ? this.#absolute(rule.pattern) : rule.pattern;
    const matcher = whole(isPath ? pathSource(pattern) : textSource(pattern), rule.kind === "network" ? "i" : "");
    this.#rules.push({ ...rule, matcher, spelled: pattern.replace(/\\(.)|\*/gs, "$1") });
  }

  /** `isMeant` can demand more of what the rule spells out. */
  admits(kind: Rule["kind"], text: string, isMeant = (_spelled: string) => true): boolean {
    return this.#rules.some((rule) => rule.kind === kind && rule.matcher.test(text) && isMeant(rule.spelled));
  }

  /** Those of them that pass the test. `spelled` is a path's absolute pattern without its wildcards. */
  only(test: (rule: Rule, spelled: string) => unknown): AllowRules {
    const kept = this.#rules.flatMap((rule) => (test(rule, rule.spelled) ? rule.text : []));
    return new AllowRules(kept, this.#root, this.#home);
  }

  /** For a host that `mustBeNamed`, a rule counts only if it spells that out, or ends in `.localhost`. */
  admitsHost(host: string, mustBeNamed: boolean): boolean {
    const isNamed = (spelled: string) => spelled === host || spelled.endsWith(".localhost");
    return this.admits("network", host, (spelled) => !mustBeNamed || isNamed(spelled.toLowerCase()));
  }

  has(kind: Rule["kind"]): boolean {
    return this.#rules.some((rule) => rule.kind === kind);
  }

  /** Whether an allow rule for reading could match something in `folder`. */
  namesWithin(folder: string): boolean {
    return this.#rules.some(
      ({ kind, spelled, matcher }) => kind === "read" && (isWithin(folder, spelled) || matcher.test(folder)),
    );
  }

  /** Only a rule without wildcards admits a whole line, or `npm test *` would admit `npm test; rm -rf .`. */
  admitsLine(line: string, of: CommandKind = "bash"): boolean {
    const isExact = (pattern: string) => !pattern.replace(/\\[\\*]/g, "").includes("*");
    return this.#rules.some(
      ({ kind, pattern, matcher }) =>
        kind === of && isExact(pattern) && !pattern.startsWith(ANYWHERE) && matcher.test(line.trim()),
    );
  }

  /** Links inside the project are not followed, since the model can make those. */
  #absolute(pattern: string): string {
    const absolute = anchored(pattern, realPath(this.#root), this.#home);
    return isAbsolute(pattern) || pattern.startsWith("~") ? withLinksFollowed(absolute)[1] : absolute;
  }
}
