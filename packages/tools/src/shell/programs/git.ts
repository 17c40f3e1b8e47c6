import { has, parseOptions } from "../options.ts";
import { type Arg, literal } from "../words.ts";
import { byName, type CommandCategory, type Finding, type LineContext } from "./finding.ts";
import { remote } from "./network.ts";

interface Call extends LineContext {
  args: Arg[];
  operands: Arg[];
  /** The first operand, for the commands that have commands of their own. */
  verb: string;
}

type GitRule = CommandCategory | ((call: Call) => CommandCategory);

const when =
  (options: string, then: CommandCategory, otherwise: CommandCategory): GitRule =>
  ({ args }) =>
    has(args, options) ? then : otherwise;

/** `(none)` is the row for no verb at all. */
function verbs(rows: Record<string, CommandCategory>, otherwise: CommandCategory): GitRule {
  const table = byName(rows);
  return ({ verb }) => table.get(verb) ?? otherwise;
}

/**
 * For an option that makes a command harmless, and so must not be seen where git would not: after `--`, as the value
 * of one of the `valued` options, or where a later `--no-…` may take it back.
 */
function isSurely(args: Arg[], option: RegExp, valued: string): boolean {
  const end = args.findIndex(({ value }) => value === "--" || value === "--end-of-options");
  const words = end === -1 ? args : args.slice(0, end);
  const at = words.findIndex(({ value = "" }, at) => option.test(value) && !takesNext(words[at - 1], valued));
  return at !== -1 && !words.slice(at).some(({ value = "" }) => /^--no-(?!merged|contains|color|column)/.test(value));
}

const takesNext = (arg: Arg | undefined, valued: string) =>
  arg !== undefined && !arg.value?.includes("=") && has([arg], valued);

function listsOrChanges({ args, operands }: Call, changes: string): CommandCategory {
  const listing = /^(-[aivr]*l[aivr]*|--(list|(no-)?(contains|merged)|points-at)(=.*)?)$/;
  const lists = operands.length === 0 || isSurely(args, listing, "-m -F -u --message --file --format --sort");
  return lists && !has(args, changes) ? "read" : "git";
}

const SUBCOMMANDS = byName<GitRule>({
  [`status diff log show blame annotate shortlog describe rev-parse rev-list ls-files ls-tree cat-file merge-base
    name-rev for-each-ref show-ref show-branch diff-tree diff-index diff-files range-diff cherry whatchanged
    count-objects check-ignore check-attr version var`]: "read",
  "add commit merge cherry-pick revert mv am init notes format-patch update-index": "git",
  "push pull fetch clone ls-remote send-email send-pack svn lfs daemon": "network",
  "filter-branch filter-repo prune update-ref read-tree checkout-index": "destructive",
  "difftool mergetool hook credential instaweb for-each-repo maintenance": "hook",
  grep: when("-O --open-files-in-pager", "hook", "read"),
  apply: when("--unsafe-paths", "destructive", "git"),
  rebase: when("-x", "hook", "git"),
  reset: when("--hard --merge", "destructive", "git"),
  rm: when("-f --force", "destructive", "git"),
  switch: when("-f --force --discard-changes -C", "destructive", "git"),
  gc: when("--prune", "destructive", "git"),
  archive: when("--remote", "network", "run"),
  clean: ({ args }) => (isSurely(args, /^(-[dfxX]*n[dfxX]*|--dry-run)$/, "-e --exclude") ? "read" : "destructive"),
  restore({ args }) {
    const staged = isSurely(args, /^(-[pq]*S[pq]*|--staged)$/, "-s --source --pathspec-from-file");
    return staged && !has(args, "-W --worktree") ? "git" : "destructive";
  },
  checkout({ args, operands, exists }) {
    if (has(args, "-f --force -B -p --patch --ours --theirs") || args.some(({ value }) => value === "--"))
      return "destructive";
    const namesFiles = operands.length > 1 || operands.some(({ guesses }) => guesses.some(exists));
    return namesFiles && !has(args, "-b") ? "destructive" : "git";
  },
  branch: (call) =>
    has(call.args, "-D -M -C -f --force")
      ? "destructive"
      : listsOrChanges(
          call,
          "-d -m -c -u --delete --move --copy --set-upstream-to --unset-upstream --edit-description",
        ),
  tag: (call) => listsOrChanges(call, "-d --delete"),
  "symbolic-ref": ({ args, operands }) => (operands.length > 1 || has(args, "-d --delete") ? "git" : "read"),
  config({ args }) {
    if (has(args, "-e --edit --add --unset --unset-all --replace-all --remove-section --rename-section")) return "hook";
    // Its options end at the first operand: in `git config KEY --get`, that word is the value.
    const { operands } = parseOptions(args, "-f --file --blob --type --default", true);
    const [verb, leading] = [operands[0]?.text ?? "", args.slice(0, args.length - operands.length)];
    const gets = /^(get|list)$/.test(verb) || isSurely(leading, /^(-l|--list|--get(-all|-regexp)?)$/, "-f --file");
    return gets || (operands.length === 1 && verb.includes(".")) ? "read" : "hook";
  },
  stash: verbs({ "list show": "read", "drop clear": "destructive" }, "git"),
  reflog: verbs({ "expire delete drop": "destructive", write: "git" }, "read"),
  remote: verbs({ "(none) get-url": "read", "show update prune set-head": "network" }, "hook"),
  submodule: verbs({ "(none) status summary": "read", foreach: "hook", deinit: "destructive" }, "network"),
  bisect: verbs({ log: "read", "run visualize view": "hook" }, "git"),
  worktree: ({ args, verb }) => (verb === "list" ? "read" : has(args, "-f --force") ? "destructive" : "git"),
});

const PLAIN_OPTION = /^(-[CcP]|--(no-pager|no-optional-locks|literal-pathspecs|no-replace-objects|version))$/;
const PLAIN_SETTING =
  /^((user\.(name|email)|(color|advice)\.[\w.]+|core\.(quotepath|autocrlf)|init\.defaultbranch)=|core\.pager=(cat)?$|core\.editor=true$|commit\.gpgsign=false$)/i;
const RUNS_A_PROGRAM = /^--(ext-diff|exec?|upload-pack|receive-pack|template)(=|$)/;
/** Subcommands whose operands, from this one on, are paths that they change. */
const CHANGED_OPERANDS = byName({ "mv rm restore init": 0, "clone worktree": 1 });
const ONLY_LIST = /^(status|check-ignore|check-attr|ls-files|rm)$/;

export function git(words: Arg[], around: LineContext): Finding {
  const global = parseOptions(words, "-C -c --git-dir --work-tree --namespace --config-env", true);
  const [subcommand, ...args] = global.operands;
  if (subcommand && subcommand.value === undefined) return { category: "unparsable" };
  const name = subcommand?.value ?? "version";
  const enters = global.values("-C");
  const settings = global.values("-c");
  const options = words.slice(0, words.length - global.operands.length);
  const redirected =
    options.some((arg) => !enters.includes(arg) && !settings.includes(arg) && !PLAIN_OPTION.test(arg.value ?? "")) ||
    settings.some(({ value = "" }) => !PLAIN_SETTING.test(value));

  const valued = /^(commit|merge|tag|stash|notes)$/.test(name) ? "-m --message" : "";
  const { operands, values, unsure } = parseOptions(args, `${valued} --output --output-directory`);
  const outputs = /^(archive|format-patch)$/.test(name) ? parseOptions(args, "-o").values("-o") : [];
  outputs.push(...values("--output --output-directory"));
  const ruling = SUBCOMMANDS.get(name) ?? "run";
  const verb = operands[0]?.text ?? "(none)";
  let category = typeof ruling === "string" ? ruling : ruling({ ...around, args, operands, verb });
  if (category === "read" || category === "git") category = unsure ? "run" : outputs.length > 0 ? "git" : category;
  if (redirected || args.some(({ value = "" }) => RUNS_A_PROGRAM.test(value))) category = "hook";

  const changed = category === "read" ? [] : operands.slice(CHANGED_OPERANDS.get(name) ?? operands.length);
  const here = category === "git" || category === "destructive" ? [literal(".")] : [];
  return {
    category,
    enters,
    reads: ONLY_LIST.test(name) ? [] : operands,
    writes: [...outputs, ...changed, ...here],
    hosts: category === "network" ? remote(args).hosts : [],
    plainly: global.operands,
  };
}
