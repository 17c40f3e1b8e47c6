// Tells the model and the user when the sandbox is why a command failed: which rule, and how to lift it.
import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import type { SandboxLimits, ToolboxContext } from "../context.ts";
import { gitFolderAround } from "../git-folders.ts";
import { isWithin, realPath, shortPath } from "../paths.ts";
import { pathRule } from "../policy/rule.ts";
import { showControls } from "../text/control-pictures.ts";
import { HIDDEN_TEXT } from "./mask-copies.ts";
import { DECLINED, describeRefusal, type RefusedHost } from "./network/refusal.ts";
import type { Sandbox } from "./sandbox.ts";

// A sandbox does not report the files that it blocks, so that is read from how programs complain.
const READ_ONLY = /\b(Read-only file system|EROFS)\b/i;
const NO_NETWORK =
  /\b(Network is unreachable|ENETUNREACH|Could not resolve (host|hostname|proxy)|EAI_AGAIN|failure in name resolution)\b/i;
/** These have everyday causes too, so they count only if the command failed. */
const NOT_ALLOWED =
  /\b(Permission denied|EACCES|Operation not permitted|EPERM|resource busy|EBUSY|cross-device link|EXDEV)\b/i;
const MISSING = /\b(No such file|ENOENT|not found|not accessible)\b/i;
const NO_SERVER = /\b(Connection refused|ECONNREFUSED|(Couldn't|Failed to|Cannot) connect|ENOTFOUND|docker\.sock)\b/i;
const SIGNING =
  /failed to sign the data|Couldn't (load public key|get agent socket)|signing failed|No private key found|Load key "/i;
/** Git goes on after this, and even says that the branch now tracks another. */
const CONFIG_UNWRITTEN = /could not write config file .*: (Device or resource busy|Operation not permitted)/;
const SSH_LOGIN = /Permission denied \(publickey|Host key verification failed/;

const BLOCKED = "The sandbox may have blocked this.";
const IN_GENERAL =
  "It allows writes only to the workspace and /tmp, keeps git's config and hooks read-only, and hides secrets.";
const OFFLINE =
  "It has no network but through its proxy, which some programs ignore, and reaches no server or socket of this machine. " +
  "The user can add --allow 'network(localhost)' for this machine's ports, or --sandbox-network on.";
const HOW_TO_ASK = "through bash with unconfined: true";
const MAX_CAUSES = 3;
const MAX_LINES = 40;
const MAX_LINE_CHARS = 1000;

export interface SandboxNotes {
  notes: string[];
  refused: RefusedHost[];
}

interface EndedCommand {
  output: string;
  failed: boolean;
  cwd: string;
  /** How the model asks to leave the sandbox, if not by the usual parameter. */
  howToAsk?: string;
  /** Nobody may read a job's log, so pending notices wait for the next tool result. */
  isJob?: boolean;
}

/** Call it when a command has ended in `sandbox`. */
export async function afterCommand(
  toolbox: ToolboxContext,
  sandbox: Sandbox,
  ended: EndedCommand,
): Promise<SandboxNotes> {
  const { sandboxes } = toolbox.running;
  const { refused, copies } = await sandbox.settle();
  // What a hook leaves running could wait for git to replace its config, which ends that file's protection.
  if (sandbox.kind === "hooks") await sandboxes?.end("hooks");

  const known = [
    ...refused.map(describeRefusal),
    ...copies.slice(0, MAX_CAUSES).map((path) => copyNote(toolbox, path)),
    ...causesIn(toolbox, sandbox, ended),
  ].map(showControls);
  for (const cause of known) sandboxes?.tell(cause);
  const { output, failed, howToAsk = HOW_TO_ASK } = ended;
  const isOffline =
    !sandbox.limits.network && refused.length === 0 && (NO_NETWORK.test(output) || (failed && NO_SERVER.test(output)));
  const isVague =
    known.length === 0 && (READ_ONLY.test(output) || (failed && sandbox.kind !== "files" && NOT_ALLOWED.test(output)));
  const causes = [...known, ...(isVague ? [IN_GENERAL] : []), ...(isOffline ? [OFFLINE] : [])];
  const advice = `If the command needs more, ask the user by running it again ${howToAsk}.`;
  // The user has just said no, and must not be asked for more.
  const isSettled = causes.length === refused.filter(({ reason }) => reason.startsWith(DECLINED)).length;
  const blocked = isSettled ? causes : [[BLOCKED, ...causes, advice].join(" ")];
  const news = (!ended.isJob && sandboxes?.takeNews()) || [];
  return { notes: [...blocked, ...news].map((note) => `[${showControls(note)}]`), refused };
}

/** For secret files that appeared while a command ran. A program that loads a mask seldom says why it fails. */
export function newMaskNotes(toolbox: ToolboxContext, paths: string[]): string[] {
  return paths
    .slice(0, MAX_CAUSES)
    .map((path) =>
      showControls(
        `The sandbox now masks ${shortPath(toolbox, path)}, a new secret file that may be the user's. ` +
          `To let commands read it, the user can add ${allowFlag(toolbox, "read", path)}.`,
      ),
    );
}

const allowFlag = (toolbox: ToolboxContext, kind: "read" | "write", place: string) =>
  `--allow ${quote(pathRule(kind, place, toolbox.workspace[0] ?? toolbox.cwd))}`;

function copyNote(toolbox: ToolboxContext, path: string): string {
  const tmp = toolbox.running.sandboxes?.tmp ?? "/tmp";
  const name = isWithin(tmp, path) ? `/tmp/${relative(tmp, path)}` : shortPath(toolbox, path);
  return `${name} was not made: it would be a copy of a secret file, which the sandbox masks and so cannot copy.`;
}

function causesIn(toolbox: ToolboxContext, { limits, kind }: Sandbox, { output, failed, cwd }: EndedCommand): string[] {
  const signs = failed ? [READ_ONLY, NOT_ALLOWED, MISSING] : [READ_ONLY, CONFIG_UNWRITTEN];
  const lines = signs.some((sign) => sign.test(output)) ? output.split("\n") : [];
  const complaints = lines.filter((line) => signs.some((sign) => sign.test(line))).slice(-MAX_LINES);
  const causes = complaints.flatMap((line) => {
    const words = line.slice(0, MAX_LINE_CHARS).match(/(?<=['"‘])[^'"’\0]+(?=['"’])|[^\s'"‘’`:,()\0]+/g) ?? [];
    const paths = words
      .filter((word) => /[/.]\w/.test(word))
      .map((word) => realPath(resolve(cwd, word.replace(/\.$/, ""))));
    // The last, since a shell's message starts with the script's own path.
    return paths.flatMap((path) => ruleAt(toolbox, limits, path, line, kind !== "files") ?? []).slice(-1);
  });
  if (failed && SIGNING.test(output))
    causes.unshift("Signing needs your keys and their agent, which the sandbox hides. Let the commit run outside it.");
  if (failed && SSH_LOGIN.test(output)) causes.push("The sandbox hides your SSH keys. Let the command run outside it.");
  if (output.includes(HIDDEN_TEXT))
    causes.push(
      "The sandbox masks secret files. To let commands read one, the user can add a rule such as --allow 'read(.env)'.",
    );
  return [...new Set(causes)].slice(0, MAX_CAUSES);
}

/** The rule that explains why `path` gave the complaint in `line`. */
function ruleAt(toolbox: ToolboxContext, limits: SandboxLimits, path: string, line: string, isolated: boolean) {
  const name = shortPath(toolbox, path);
  const holder = (places: string[]) => places.find((place) => isWithin(place, path));

  if (holder(limits.homeSecrets) && existsSync(path))
    return `The sandbox hides ${name}, which is secret. To let commands and the model read it, the user can add ${allowFlag(toolbox, "read", path)}.`;
  if (MISSING.test(line)) return undefined;
  const denial = toolbox.denied.path("write", path);
  if (denial) return `The deny rule ${denial} protects ${name}.`;
  if (holder(limits.workspaceSecrets))
    return `${name} is a secret file, which cannot be changed, moved or deleted in the sandbox. It is as it was.`;
  const unsaved = holder(limits.unsaved);
  if (unsaved)
    return `What undo has no copy of is read-only: ${unsaved}. To accept that risk, the user can add ${allowFlag(toolbox, "write", unsaved)}.`;
  if (holder(limits.writable)) {
    if (!isolated || line.includes("Permission denied")) return undefined;
    if (CONFIG_UNWRITTEN.test(line))
      return `Git's config and hooks are read-only in the sandbox, since they run programs later. Whatever git says, ${name} is as it was: no upstream or other setting was changed.`;
    if (/\/\.git(\/|$)/.test(path))
      return `Git's config and hooks are read-only in the sandbox, since they run programs later: ${name}.`;
    if (/\/\.pi2(\/|$)/.test(path))
      return ".pi2/ is read-only in the sandbox, except to a line that runs nothing but git.";
    return undefined;
  }
  if (!READ_ONLY.test(line)) return undefined;
  // In sandbox.writable its config and hooks would be open too.
  const repository = gitFolderAround(path);
  if (repository)
    return `The repository ${repository} is not the workspace's own, so it is read-only in the sandbox. Let git change it outside.`;
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  // All of the home folder would be too much.
  const place = isWithin(folder, toolbox.home) ? resolve(folder, relative(folder, path).split("/")[0] ?? "") : folder;
  return `The sandbox allows no writes to ${path}. To lift that, the user can add ${place} to sandbox.writable in the config.`;
}
