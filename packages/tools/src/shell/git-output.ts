// Tells from a git command's words whether it prints the content of files, and from where.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { names } from "./options.ts";
import { byName } from "./programs/finding.ts";
import { type Arg, UNKNOWN } from "./words.ts";

export interface GitOutput {
  /**
   * `commits` are diffs in history, `changes` a diff that may involve the index or the work tree, `tree` all the files
   * of some commits, `named` only what the operands name, and `any` whatever the repository holds.
   */
  source: "commits" | "stash" | "changes" | "tree" | "named" | "any";
  /** The operands that are no paths. */
  revisions: string[];
  /** What limits it to some files. */
  pathspecs: string[];
  /** The revisions, and the options that choose among commits, in their order. */
  selection: string[];
  /** Whether `selection` is all there is to it. Not so with a variable, or an option that is not known here. */
  isExact: boolean;
}

const PATCH =
  /^-[a-tv-zA-FHJKNPQRTV-Z\d]*[puULW]|^-c$|^--(patch|unified|cc|dd|word-diff|color-words|remerge|diff-merges|binary|check$|function-context)/;
const SUMMARY = /^(-s|--(no-patch|quiet|stat(=.*)?|numstat|shortstat|dirstat(=.*)?|(compact-)?summary|raw))$/;
const ONLY_NAMES = /^--name-(only|status)$/;
const GREP_NAMES = /^(-[a-dg-zA-Z]*[lLcq][a-zA-Z]*|--(files-with(out)?-match(es)?|name-only|count|quiet))$/;

/** These choose commits or files, and none of them makes git write or run anything. */
const SELECTS = new RegExp(
  `^(-(\\d+|[nSG].*|[MCB]\\d*%?|[iEFPgm]|c)|--(${names(`all branches tags remotes glob exclude not reflog walk-reflogs
    max-count skip since after until before author committer grep all-match invert-grep regexp-ignore-case
    extended-regexp fixed-strings perl-regexp merges no-merges first-parent min-parents max-parents reverse topo-order
    date-order ancestry-path full-history no-walk follow left-only right-only cherry cherry-pick diff-filter pickaxe-all
    pickaxe-regex full-diff find-renames find-copies find-copies-harder no-renames root cached staged merge-base cc
    include-untracked`).join("|")})(=.*)?)$`,
  "s",
);
/** These only change how it looks. */
const FORMATS = new RegExp(
  `^(-([puwbWRarzsv]+|U\\d*|)|--(${names(`patch patch-with-stat unified stat numstat shortstat summary compact-summary raw
    oneline format pretty date decorate no-decorate graph abbrev abbrev-commit color no-color color-words color-moved
    word-diff word-diff-regex ignore-[a-z-]+ function-context minimal patience histogram diff-algorithm no-prefix
    src-prefix dst-prefix no-ext-diff no-textconv text binary full-index check exit-code left-right no-commit-id no-notes
    stdout`).join("|")})(=.*)?)$`,
  "s",
);
const VALUED = names(
  "-n -S -G -L --max-count --skip --since --after --until --before --author --committer --grep --diff-filter --date",
);
const VALUED_IN = byName({
  grep: names("-e -f -A -B -C -m --max-depth --max-count --context --threads"),
  archive: names("-o --output --format --prefix"),
  "format-patch": names("-o --output-directory"),
});

function sourceOf(name: string, options: string[], verb = ""): GitOutput["source"] | undefined {
  const given = (option: RegExp) => options.some((word) => option.test(word));
  const asksForPatch = given(PATCH) && !given(ONLY_NAMES);
  const keepsPatch = asksForPatch || !(given(SUMMARY) || given(ONLY_NAMES));
  switch (name) {
    case "log":
    case "whatchanged":
    case "reflog":
    case "diff-tree":
      return asksForPatch ? "commits" : undefined;
    case "show":
      return keepsPatch ? "commits" : "named";
    case "format-patch":
      return "commits";
    case "diff":
      return keepsPatch && !given(/^--no-index$/) ? "changes" : undefined;
    case "diff-index":
    case "diff-files":
      return asksForPatch ? "changes" : undefined;
    case "stash":
      return asksForPatch ? (verb === "show" ? "stash" : "any") : undefined;
    case "status":
    case "commit":
      return given(/^-[a-z]*v+$|^--verbose$/) && (name === "status" || given(/^--dry-run$/)) ? "changes" : undefined;
    case "add":
    case "checkout":
    case "reset":
    case "restore":
      return given(/^(-p|--patch)$/) ? "changes" : undefined;
    case "grep":
      return given(GREP_NAMES) || given(/^--no-index$/) ? undefined : "tree";
    case "archive":
      return "tree";
    case "blame":
    case "annotate":
    case "unpack-file":
      return "named";
    case "cat-file":
      return given(/^--batch(-command)?(=|$)/) ? "any" : given(/^-[tse]$/) ? undefined : "named";
    case "range-diff":
    case "fast-export":
    case "merge-tree":
      return "any";
  }
}

/** `words` begin with the subcommand. Nothing if it prints no file's content. */
export function gitOutputOf([subcommand, ...args]: Arg[], folder: string): GitOutput | undefined {
  const name = subcommand?.value ?? "";
  const valued = VALUED_IN.get(name) ?? VALUED;
  const end = args.findIndex(({ value }) => value === "--");
  const after = end === -1 ? [] : args.slice(end + 1).flatMap(({ guesses }) => guesses);
  const found = { options: [] as string[], revisions: [] as string[], selection: [] as string[], isExact: true };
  const paths: string[] = [];
  // As git has it: without `--`, an operand is a path if there is such a file, or if it is a pattern.
  const isPath = (word: string) =>
    end === -1 && (existsSync(resolve(folder, word)) || /^:[!^(]|^[^:{]*\*/.test(word)) && !/^(HEAD|@)$/.test(word);

  const rest = args.slice(0, end === -1 ? undefined : end).values();
  let lacksPattern = name === "grep" && !args.some(({ value = "" }) => /^-[ef]/.test(value));
  let verb: string | undefined;
  for (const arg of rest) {
    const { value, guesses } = arg;
    if (value?.startsWith("-")) {
      const next = valued.includes(value) ? rest.next().value : undefined;
      const option = next ? `${value}${value.startsWith("--") ? "=" : ""}${next.value ?? UNKNOWN}` : value;
      found.options.push(next && name === "grep" ? value : option);
      if (option.startsWith("-L")) paths.push(option.slice(option.lastIndexOf(":") + 1));
      else if (option === "--cached") found.selection.push(option);
      else if (VALUED_IN.has(name) && (name !== "format-patch" || next)) continue;
      else if (SELECTS.test(option) && !option.includes(UNKNOWN)) found.selection.push(option);
      else found.isExact &&= FORMATS.test(option);
    } else if (lacksPattern) lacksPattern = false;
    else if (/^(stash|reflog)$/.test(name) && !verb && /^(show|list)$/.test(value ?? "")) verb = value;
    else if (guesses.every(isPath)) paths.push(...guesses);
    else {
      found.revisions.push(...guesses);
      found.selection.push(...guesses);
      found.isExact &&= value !== undefined;
    }
  }
  const { options, ...chosen } = found;
  const source = sourceOf(name, options, verb);
  // So that none can be taken for an option.
  const pathspecs = [...paths, ...after].map((path) => path.replace(/^-/, "./-"));
  return source && { source, ...chosen, pathspecs: pathspecs.some((path) => path.includes(UNKNOWN)) ? [] : pathspecs };
}
