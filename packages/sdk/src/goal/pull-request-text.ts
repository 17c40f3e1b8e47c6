// The account of a goal as Markdown. All that a user, a model or a tool wrote is set as code, so that it mentions
// nobody, loads no image, and cannot pass for pi2's own words.
import { dollars, oneLine } from "@pi2/ai/text";
import { wrapped } from "@pi2/goal/internal";
import { stripEscapes } from "@pi2/tools";
import type { RunReview } from "../review/types.ts";

/** With these, the text stays within GitHub's 65,536 characters. */
const MAX_BLOCK_CHARS = 6000;
const MAX_FILES = 60;
const WIDTH = 100;

const OUTCOMES: Partial<Record<RunReview["state"], string>> = {
  done: "Done: the checks pass.",
  review: "Needs review: the checks pass, but a person must judge the work.",
  blocked: "Blocked: the model cannot go on without something.",
};

const PROOFS = {
  checks: "These went from failing to passing:",
  own_tests: "The only proof is the model's own tests, which failed on the starting source:",
  keep_green: "No proof was asked for: files changed, and the checks still pass.",
};

function block(text: string, language = "text"): string {
  const plain = stripEscapes(text).trimEnd();
  const shown = plain.length > MAX_BLOCK_CHARS ? `${plain.slice(0, MAX_BLOCK_CHARS).toWellFormed()}\n[cut]` : plain;
  const safe = shown.replace(/`{20,}/g, "```");
  const fence = "`".repeat(Math.max(2, ...(safe.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return safe && `${fence}${language}\n${safe}\n${fence}`;
}

const prose = (...paragraphs: string[]) => block(wrapped(paragraphs.join("\n\n"), WIDTH));

export function pullRequestText(review: RunReview): string {
  const { id, state, rounds, checks, proved_by, proof, files, changed_tests, refused, cost_usd } = review;
  const section = (heading: string, ...parts: (string | false | null)[]) =>
    parts.some(Boolean) && [`## ${heading}`, ...parts].filter(Boolean).join("\n\n");
  const checkLines = checks.map(({ name, ok, passed, failed, tries }) => {
    const counts = [passed > 0 && `${passed} passed`, failed > 0 && `${failed} failed`, tries && `tries: ${tries}`]
      .filter(Boolean)
      .join(", ");
    return `${ok ? "✓" : "✗"} ${oneLine(name)}${counts && `: ${counts}`}`;
  });
  const fileLines = files
    .slice(0, MAX_FILES)
    .map(({ path, change, added, removed }) => `${change} ${oneLine(path)} +${added} -${removed}`);
  if (files.length > MAX_FILES) fileLines.push(`and ${files.length - MAX_FILES} more`);
  const testDiff = files
    .flatMap(({ path, patch }) => (changed_tests.includes(path) ? patch || `${path}\n` : []))
    .join("");
  const sections = [
    section("What was asked", prose(review.request, ...review.messages)),
    section(
      "Outcome",
      OUTCOMES[state] ?? `Not finished: the goal ended as ${state}.`,
      state !== "done" && prose(review.reason),
      block(checkLines.join("\n")),
    ),
    section("Proof", proved_by && PROOFS[proved_by], block(proof.join("\n"))),
    section("Existing tests that were changed", block(testDiff, "diff")),
    section("The model's summary", prose(review.summary)),
    section("Warnings", prose(...review.warnings)),
    section("Refused", prose(...refused.map(({ reason }) => reason))),
    section("Files", block(fileLines.join("\n"))),
    `Written by pi2, as the goal \`${id}\`. Rounds: ${rounds}.${review.attempts ? ` Attempts: ${review.attempts.length}.` : ""} Cost: ${dollars(cost_usd)}.`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
