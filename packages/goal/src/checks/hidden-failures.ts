// A shell line exits as its last command does, so `npm test | tail` and `npm test; true` pass whatever the tests do.
// Neither `pipefail` nor `errexit` would do: they also fail `yes | ./install` and `pkill server; npm test`.
import { quote } from "@pi2/agent-core/internal";
import { type AndOr, type Command, type Pipeline, type PipelineNode, parse, type Statement } from "unbash";

type Part = PipelineNode | AndOr;

/** Replaces the text from `pos` to `end`. */
interface Edit {
  pos: number;
  end: number;
  text: string;
}

/** Whether this piece of shell text runs tests or a linter. */
export type RunsTests = (text: string) => boolean;

/** These pass on what they read, and exit 0 whatever it says. */
const FILTER = /^(tail|head|tee|cat|less|more|sort|uniq|wc|cut|tr|sed|ts|nl|tac|fold|column|xcpretty)( |$)/;
/** After tests, these pick lines to show, unless they are told to be quiet or to exit. */
const PICKER = /^([ef]?grep|rg)( |$)(?!(.* )?(-[a-zA-Z]*q|--quiet|--silent))|^[gm]?awk (?!.*\bexit\b)/;
/** These report or clear up, so none of them is what a check is about. */
const AFTERWARDS =
  /^(true|:|echo|printf|cat|tail|head|date|sleep|cd|popd|rm|rmdir|kill|pkill|killall|deactivate)( |$)|^(exit 0|wait|make (-\w+ )*clean)$|^(docker|podman)([ -]compose)?( -\S+( \S+)?)* (down|stop|rm|kill|logs)( |$)/;

/** Plain sh, since it may end up inside `sh -c`. It leaves `$?` as it was. */
const REPORT = '{ pi2_code=$?; kill -USR1 "$PI2_CHECK_PID"; (exit $pi2_code); }';
/** Reads on after `head` has left, or the command would die of a broken pipe. */
const DRAIN = "{ cat || cat >/dev/null; } 2>/dev/null | ";
/** The same for what is no test, and so may never end, as `yes` does. In the end it does get its broken pipe. */
const SHORT_DRAIN = `{ cat || head -c ${32 * 1024 * 1024} >/dev/null; } 2>/dev/null | `;
const BROKEN_PIPE = 141;
/** These wait for more for as long as they are read. */
const FOLLOWS = /^(tail|journalctl|(\S+ )+logs) (.* )?(-\w*[fF]|--follow)\b/;
/** Also sends the output to the check's own, which is descriptor 7. `tee` can open a pipe by its path, but no socket. */
const COPY = "tee /dev/fd/8 8>&1 >&7 | ";

const wordsOf = ({ name, args }: Command) => [name, ...args].map((word) => (word?.type === "Word" ? word.value : ""));
const lineOf = (part: Part) =>
  part.type === "Command"
    ? wordsOf(part)
        .join(" ")
        .replace(/^\S*\//, "")
    : "";
const partsOf = ({ commands }: { commands: readonly Statement[] }) => commands.map(({ command }) => command);

const writesElsewhere = (part: Part) =>
  part.type === "Command" &&
  [...part.prefix, ...part.suffix].some((one) => one.type === "Redirect" && /^&?>[>|]?$/.test(one.operator));

const isNegated = (part: Part) => part.type === "Pipeline" && part.prefixes.some(({ type }) => type === "Negation");

function isAfterwards(part: Part): boolean {
  if (isNegated(part)) return false;
  switch (part.type) {
    case "AndOr":
    case "Pipeline":
      return part.commands.every((one, at) => isAfterwards(one) || (at > 0 && FILTER.test(lineOf(one))));
    case "BraceGroup":
    case "Subshell":
      return partsOf(part.body).every(isAfterwards);
    default:
      return AFTERWARDS.test(lineOf(part));
  }
}

/** As in `grep -q TODO a && exit 1`, where it is the failure of `grep` that is wanted. */
function alwaysFails(part: Part | undefined): boolean {
  if (part?.type === "BraceGroup" || part?.type === "Subshell") return alwaysFails(partsOf(part.body).at(-1));
  return part !== undefined && /^(false|exit [1-9]\d*)$/.test(lineOf(part));
}

/**
 * What makes each deciding command of `script` report a failure that the shell would drop. `isShown` says that the
 * output goes to pi2, and not to a file or another command.
 */
function editsFor(script: string, runsTests: RunsTests, isShown = true): Edit[] {
  const edits: Edit[] = [];
  const textOf = ({ pos, end }: Pick<Edit, "pos" | "end">) => script.slice(pos, end);
  const isTest = (part: Part) => runsTests(textOf(part));
  /** Its tests report for themselves, and `grep` fails merely for having nothing to show. */
  const endsInPicker = (part: Part | undefined) =>
    part?.type === "Pipeline" &&
    !isNegated(part) &&
    isTest(part) &&
    part.commands.slice(1).every((one) => FILTER.test(lineOf(one)) || PICKER.test(lineOf(one))) &&
    part.commands.slice(1).some((one) => PICKER.test(lineOf(one)));
  const insert = (pos: number, text: string) => edits.push({ pos, end: pos, text });
  let mayBeCut = false;
  function report(pos: number, end: number): void {
    insert(pos, "{ ");
    insert(
      end,
      ` || ${mayBeCut ? `{ pi2_code=$?; [ $pi2_code = ${BROKEN_PIPE} ] || (exit $pi2_code); } || ` : ""}${REPORT}; }`,
    );
  }

  function inList(statements: readonly Statement[], hidden: boolean): void {
    const last = statements.findLastIndex(({ command }) => !isAfterwards(command));
    for (const [at, { command, background }] of statements.slice(0, last + 1).entries()) {
      const later = statements.slice(at + 1).map((statement) => statement.command);
      const [next] = later;
      if (background) {
        const isAwaited = later.some((one) => lineOf(one) === "wait") && !/\bp?kill/.test(script);
        if (isAwaited) inPart(command, true);
      } else if (at === last) inPart(command, hidden || next !== undefined);
      else {
        // What comes later judges its exit code or its saved output, or the user has said that it may fail.
        const isJudged = next && !isAfterwards(next) && /\$\{?(\?|PIPESTATUS)/.test(textOf(next));
        const isExcused = /\|\||(?<![2>])>(?!&)|\btee\b/.test(textOf(command).replace(/2>>?\S+|&?> ?\/dev\/null/g, ""));
        if (!isJudged && !isExcused && isTest(command)) inPart(command, true);
        else showWholeReport(command);
      }
    }
  }

  function sourceAndFilters({ commands }: Pipeline): Part[] {
    const hasTests = commands.some(isTest);
    const shows = (one: Part) => FILTER.test(lineOf(one)) || (hasTests && PICKER.test(lineOf(one)));
    return commands.slice(commands.findLastIndex((one, index) => index === 0 || !shows(one)));
  }

  /** A part of a report reads as one with failed or missing tests, so pi2 gets all of it in the filters' place. */
  function showWholeReport(part: Part): boolean {
    if (!isShown || part.type !== "Pipeline" || !isTest(part) || /PIPESTATUS\[[^0]/.test(script)) return false;
    const filters = sourceAndFilters(part).slice(1);
    const cuts = filters.some((one) => !/^(tee|cat)( |$)/.test(lineOf(one)));
    if (!filters[0] || !cuts || filters.some(writesElsewhere)) return false;
    insert(filters[0].pos, COPY + DRAIN);
    insert(part.end, " >/dev/null");
    return true;
  }

  function inCaptured(part: Part, hidden: boolean): void {
    const outer = isShown;
    isShown = false;
    inPart(part, hidden);
    isShown = outer;
  }

  function inChain({ commands, operators, pos }: AndOr, hidden: boolean): void {
    const last = commands.findLastIndex((one) => !isAfterwards(one));
    const isHidden = hidden || operators.slice(last).includes("||");
    const followsSuccess = operators[last - 1] === "&&";
    const isInverted = followsSuccess && alwaysFails(commands[last]);
    for (const [at, one] of commands.entries()) {
      if (isInverted && at >= last - 1) break;
      const mustPass = !operators.slice(at, last).includes("||");
      if (at === last || (at < last && mustPass && isTest(one))) inPart(one, isInverted);
    }
    const picks = endsInPicker(commands[last]);
    if (!isHidden || isInverted || (picks && !followsSuccess)) return;
    const end = commands[picks ? last - 1 : last]?.end;
    if (end !== undefined) report(pos, end);
  }

  function inPart(part: Part, hidden: boolean): void {
    switch (part.type) {
      case "AndOr":
        inChain(part, hidden);
        return;
      case "Subshell":
      case "BraceGroup":
        inList(part.body.commands, false);
        break;
      case "Redirected":
        inCaptured(part.command, false);
        break;
      case "For":
      case "ArithmeticFor": {
        // A loop that is left early is a retry, and `[ -f x ] && run x` fails for a file that it skips.
        const body = partsOf(part.body);
        const isPlain = body.every((one) => one.type !== "AndOr" || !one.operators.includes("&&"));
        if (isPlain && !/\b(break|exit 0)\b/.test(textOf(part))) inList(part.body.commands, true);
        break;
      }
      case "If": {
        const branches = [part.then, ...part.elif.map((one) => one.then), ...(part.else ? [part.else] : [])];
        const onlyReports = branches.flatMap(partsOf).every(isAfterwards);
        if (onlyReports && runsTests(textOf(part.clause)) && !textOf(part.clause).startsWith("!"))
          inList(part.clause.commands, true);
        for (const branch of branches) inList(branch.commands, false);
        break;
      }
      case "Pipeline": {
        if (isNegated(part)) break;
        const [source, filter] = sourceAndFilters(part);
        if (source && !filter) inPart(source, false);
        if (!source || !filter || FOLLOWS.test(lineOf(source))) break;
        const [outer, hasEnd] = [mayBeCut, isTest(part)];
        mayBeCut = !hasEnd;
        inCaptured(source, true);
        mayBeCut = outer;
        if (!showWholeReport(part)) insert(filter.pos, hasEnd ? DRAIN : SHORT_DRAIN);
        break;
      }
      case "Command": {
        const inner = /^(ba|z|da)?sh -\w*c /.test(lineOf(part)) ? part.args[1] : undefined;
        // Its value is what the inner shell gets only if the outer one expands nothing in it.
        const isLiteral = inner?.type === "Word" && (/^'[^']*'$/.test(inner.text) || !/[$`]/.test(inner.text));
        const text =
          isLiteral && applied(inner.value, editsFor(inner.value, runsTests, isShown && !writesElsewhere(part)));
        if (text && text !== inner.value) edits.push({ pos: inner.pos, end: inner.end, text: quote(text) });
        break;
      }
    }
    if (hidden && !endsInPicker(part)) report(part.pos, part.end);
  }

  const { commands, errors } = parse(script);
  // The body of a here-document lies outside its command.
  if (!errors?.length && !/(?<!<)<<(?!<)/.test(script)) inList(commands, false);
  return edits;
}

/** Of two insertions at one place, the later one encloses the earlier. */
function applied(script: string, edits: Edit[]): string {
  const rank = ({ text }: Edit, at: number) => (text.startsWith(" ||") ? at : -at);
  const ordered = edits.map((edit, at) => ({ ...edit, rank: rank(edit, at) }));
  return ordered
    .sort((a, b) => b.pos - a.pos || b.end - a.end || b.rank - a.rank)
    .reduce((text, edit) => text.slice(0, edit.pos) + edit.text + text.slice(edit.end), script);
}

/** Whether `script` can exit 0 when the command that it is about has failed. */
export const hidesFailure = (script: string, runsTests: RunsTests) => editsFor(script, runsTests, false).length > 0;

/** Whether `script` pipes a deciding command for which `matches` holds into a filter. Only those are drained to the end. */
export const pipesIntoFilter = (script: string, matches: RunsTests) =>
  editsFor(script, matches, false).some(({ text }) => text === DRAIN);

/** A script that does what `command` does, and fails if a command that decides it has failed. */
export function showingFailures(command: string, runsTests: RunsTests): string {
  const edits = editsFor(command, runsTests);
  if (edits.length === 0) return command;
  return `export PI2_CHECK_PID=$$; pi2_failed=0; trap pi2_failed=1 USR1; ( ${applied(command, edits)}\n) 7>&1 && exit $pi2_failed`;
}
