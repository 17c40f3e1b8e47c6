// What the server's own mode and rules let a request do to a run, which may have been started with other powers.
import { oneLine } from "@pi2/client";
import type { RunStatus } from "@pi2/host/runs";
import { type Command, type CommandName, MODES, type Mode, type SessionOptions } from "@pi2/sdk";
import type { AcceptOptions, Restrictions } from "@pi2/sdk/manage";
import { Refusal } from "../refusal.ts";

/** The options that the server's sessions are opened with. */
export type Powers = SessionOptions & { mode: Mode };

const LOOKS: readonly CommandName[] = [
  ...(["state", "history", "transcript", "context", "cost", "tree"] as const),
  ...(["commands", "skills", "prompts", "models", "files"] as const),
];
const DIRECTS: readonly CommandName[] = ["steer", "follow_up", "take_back", "permission", "answer", "jobs"];
const NETWORKS = [undefined, false, "packages", true];

const isAbove = (mode: Mode, ceiling: Mode) => MODES.indexOf(mode) > MODES.indexOf(ceiling);
const missing = (these: readonly string[] = [], from: readonly string[] = []) =>
  these.find((one) => !from.includes(one));

/** Words that reach a run's model direct its tools, so they would lend the request whatever the run may do. */
export function whyOnlyWatched({ mode, powers: run }: RunStatus, server: Powers): string | undefined {
  const rule = (text: string) => `'${oneLine(text, 80)}'`;
  const denied = missing(server.deny, run.deny);
  const allowed = missing(run.allow, server.allow);
  const folder = missing(run.addDirs, server.addDirs);
  const unconfined = run.sandbox === false || (run.sandbox === undefined && mode !== "auto");
  const network = NETWORKS.indexOf(run.sandboxNetwork) > Math.max(1, NETWORKS.indexOf(server.sandboxNetwork));
  const bounded = server.mode !== "yolo";
  const excess = [
    isAbove(mode, server.mode) && `works in ${mode} mode, and this server in ${server.mode}`,
    denied && `lacks this server's --deny ${rule(denied)}`,
    unconfined && (server.sandbox || (mode === "auto" && bounded && server.sandbox !== false)) && "has no sandbox",
    bounded && allowed && `has --allow ${rule(allowed)}, and this server does not`,
    bounded && folder && `has --add-dir ${rule(folder)}, and this server does not`,
    bounded && network && "has more of the network than this server",
  ].find(Boolean);
  if (!excess) return undefined;
  const remedy = isAbove(mode, server.mode) ? `pi2 serve --mode ${mode}` : "pi2 serve with the run's flags";
  return `This run ${excess}, so here it can only be watched, refused and stopped. To steer it, use pi2 attach, or start ${remedy}.`;
}

/** Throws unless a request may send this to a run in another process. */
export function requireWithinBounds(command: Command, status: RunStatus, server: Powers): void {
  const { type } = command;
  const onlyLessens = type === "abort" || (type === "permission" && command.decision === "no");
  if (LOOKS.includes(type) || onlyLessens || (type === "jobs" && command.stop === undefined)) return;
  if (!DIRECTS.includes(type))
    throw new Refusal(409, `This session is at work in another pi2, as the run ${status.run.id}. Wait, or stop that.`);
  const why = whyOnlyWatched(status, server);
  if (why) throw new Refusal(403, why);
  // That process would save the rule for the project, which a request may never do.
  if (type === "permission" && (command.decision === "always" || command.decision === "confined"))
    throw new Refusal(403, "A run in another pi2 takes an answer only for this once. Allow it, or use pi2 attach.");
}

/** Resuming, accepting, merging and discarding each change the project or its records. */
export const whyUnchangeable = ({ mode }: Powers) =>
  mode === "read-only" ? "This server is read-only. It needs: pi2 serve --mode strict, or a higher mode." : undefined;

/** A merge runs the goal's checks on the model's code, and nobody is asked. They get no more than the server has. */
export function mergeOptions(goal: Restrictions, server: Powers): AcceptOptions {
  const above = isAbove(goal.mode, server.mode);
  const confined = above || (server.sandbox ?? server.keepSandbox);
  const network = NETWORKS.indexOf(goal.sandboxNetwork) > Math.max(1, NETWORKS.indexOf(server.sandboxNetwork));
  return {
    merge: true,
    deny: server.deny,
    ...(confined && { sandbox: true, mode: "auto" }),
    ...(network && server.mode !== "yolo" && { sandboxNetwork: server.sandboxNetwork ?? false }),
  };
}
