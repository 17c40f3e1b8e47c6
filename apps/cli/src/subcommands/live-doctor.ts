import { table } from "@pi2/client";
import { checkProvider } from "@pi2/sdk/manage";
import { EXIT } from "../exit-codes.ts";
import type { SubcommandContext, SubcommandResult } from "./run.ts";

declare const PI2_VERSION: string;

export async function liveDoctor({ setup, flags, output }: SubcommandContext): Promise<SubcommandResult> {
  const { provider, endpoint, model, reasoning, yes } = flags;
  const choices = { provider, endpoint, model, reasoning, contextWindow: flags["context-window"] };
  const found = await checkProvider(await setup(), { ...choices, yes, notify: (message) => output.note(message) });
  const { contextWindow, checks, ...target } = found;
  const versions = { pi2: PI2_VERSION, node: process.versions.node, platform: `${process.platform}-${process.arch}` };
  const lines = [
    `pi2 ${versions.pi2}, Node ${versions.node}, ${versions.platform}`,
    `${target.provider}, ${target.wire} wire, ${target.model || "no model"}, window ${contextWindow ?? "unknown"}`,
    "",
    table([["CHECK", "RESULT", "DETAIL"], ...checks.map(({ name, status, detail }) => [name, status, detail])]),
  ];
  return {
    text: lines.join("\n"),
    data: { ...versions, ...target, context_window: contextWindow, checks },
    code: checks.some(({ status }) => status === "fail") ? EXIT.failed : EXIT.done,
  };
}
