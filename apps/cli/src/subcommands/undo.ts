// pi2 undo, pi2 redo and pi2 recover.
import { resolve } from "node:path";
import { age, failureLines, linesByPath, oneLine, reversalText, table } from "@pi2/client";
import { stripEscapes } from "@pi2/sdk";
import { listRecoveries, recoverFiles, redoTurn, undoGoal, undoTurn } from "@pi2/sdk/manage";
import { jsonLine } from "@pi2/sdk/protocol";
import { EXIT } from "../exit-codes.ts";
import { Keyboard } from "../lines/keyboard.ts";
import type { SubcommandContext, SubcommandResult } from "./run.ts";

const exitCode = ({ failed }: { failed: unknown[] }) => (failed.length > 0 ? EXIT.failed : EXIT.done);

export async function undo({ setup, flags, output }: SubcommandContext): Promise<SubcommandResult> {
  const attended = process.stderr.isTTY && process.stdin.isTTY && !flags.json;
  const keyboard = attended ? new Keyboard(output) : undefined;
  const options: Parameters<typeof undoGoal>[1] = {
    dryRun: flags["dry-run"],
    select: keyboard?.select.bind(keyboard),
    show(report) {
      output.out(flags.json ? jsonLine(report) : `${stripEscapes(reversalText("undo", report, process.cwd()))}\n`);
      return output.drained();
    },
  };
  const data = await (flags.goal ? undoGoal(await setup(), options) : undoTurn(await setup(), flags.resume, options));
  return { text: "", code: exitCode(data) };
}

export async function redo({ setup, flags }: SubcommandContext): Promise<SubcommandResult> {
  const data = await redoTurn(await setup(), flags.resume);
  return { text: reversalText("redo", data, process.cwd()), data, code: exitCode(data) };
}

export async function recover({ setup, flags, argument: id }: SubcommandContext): Promise<SubcommandResult> {
  if (!id) {
    const data = await listRecoveries(await setup());
    const rows = data.map(({ id, time, files, label }) => [id, age(time), String(files), oneLine(label)]);
    return {
      text: rows.length > 0 ? table([["ID", "AGE", "FILES", "WHAT"], ...rows]) : "Undo has kept nothing here.",
      data,
    };
  }
  const dryRun = flags["dry-run"];
  const folder = flags.output && resolve(flags.output);
  const { files, leftAlone, failed } = await recoverFiles(await setup(), id, { folder, dryRun });
  const cwd = process.cwd();
  const lines = [
    ...linesByPath(
      files.map((path) => ({ path })),
      cwd,
      () => [dryRun ? "would write" : "wrote"],
    ),
    ...linesByPath(leftAlone, cwd, ({ reason }) => ["left alone", `: ${reason}`]),
    ...failureLines(failed, cwd),
    ...(leftAlone.length > 0 ? [`To get copies in an empty folder: pi2 recover ${id} -o FOLDER`] : []),
  ];
  const text = lines.length > 0 ? [`Recovering ${id}:`, ...lines].join("\n") : "Those files are all in place.";
  return { text, data: { files, left_alone: leftAlone, failed }, code: exitCode({ failed }) };
}
