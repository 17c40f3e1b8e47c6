import { counted, fileNote, footer, type ReviewFile, type RunReview, reviewSections, triesLines } from "@pi2/client";
import { html, nothing, type PropertyDeclarations } from "lit";
import { visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import "../parts/diff.ts";
import { checkRow } from "../parts/goal.ts";
import "../parts/markdown/markdown.ts";

const MAX_LISTED = 100;
const PROOFS = {
  checks: "These went from failing to passing:",
  own_tests: "Only the model's own tests prove it. These fail on the starting source, and pass now:",
  keep_green: "None was asked for: files changed, and the checks still pass.",
};

/** `<pi2-review>`: the account of a run, with its proof, the tests that it changed, and its diff by file. */
export class ReviewElement extends Part {
  static override properties: PropertyDeclarations = { review: { attribute: false } };
  declare review?: RunReview;

  protected override render(): unknown {
    const { review } = this;
    if (!review) return nothing;
    const { checks, summary, files, changed_tests, next } = review;
    const items = (name: string) => reviewSections(review).find(({ heading }) => heading === name)?.items ?? [];
    const isChangedTest = ({ path }: ReviewFile) => changed_tests.includes(path);
    const unlisted = changed_tests.filter((path) => !files.some((file) => file.path === path));
    const [tests, others] = [files.filter(isChangedTest), files.filter((file) => !isChangedTest(file))];
    return html`<div class="run-review">
      ${section("Asked", items("Asked").map(paragraph))}
      ${section("Checks", [...checks.map(checkRow), ...triesLines(checks).map(paragraph)])}
      ${section("Attempts", items("Attempts").map(paragraph))}
      ${section("Proof", proofOf(review))}
      ${section("Warnings", items("Warnings").map(paragraph), "warns")}
      ${section("Refused", items("Refused").map(paragraph), "warns")}
      ${section("Existing tests that were changed", [...changes(tests), ...unlisted.map(paragraph)], "warns")}
      ${section("The model says", summary.trim() ? [html`<pi2-markdown .text=${summary}></pi2-markdown>`] : [])}
      ${section(tests.length > 0 ? "Other files" : "Files", files.length > 0 ? changes(others) : [paragraph("No file has changed.")])}
      ${section("Next", next ? [paragraph(next)] : [])}
      <p class="hint">${footer(review)}</p>
    </div>`;
  }
}

const paragraph = (text: string) => html`<p class="literal">${visible(text)}</p>`;

const section = (heading: string, content: unknown[], kind = "") =>
  content.length > 0
    ? html`<section class=${kind} aria-label=${heading}><h3>${heading}</h3>${content}</section>`
    : nothing;

function proofOf({ proof, proved_by, state, kind }: RunReview): unknown[] {
  if (!proved_by)
    return kind === "goal" && state === "review" ? [paragraph("Nothing went from failing to passing.")] : [];
  const rows = proof.slice(0, MAX_LISTED).map((name) => html`<li><code>${visible(name)}</code></li>`);
  const more = proof.length > MAX_LISTED ? html`<li>and ${proof.length - MAX_LISTED} more</li>` : nothing;
  return [paragraph(PROOFS[proved_by]), proof.length > 0 ? html`<ul class="proof">${rows}${more}</ul>` : nothing];
}

function changes(files: ReviewFile[]): unknown[] {
  if (files.length === 0) return [];
  const patch = files.map((file) => file.patch).join("");
  const total = (side: "added" | "removed") => files.reduce((sum, file) => sum + file[side], 0);
  const notShown = (file: ReviewFile) =>
    html`<p class="literal hint"><code>${visible(file.path)}</code> (${file.change}): ${fileNote(file)}</p>`;
  return [
    html`<p class="hint">${counted(files.length, "file")}, +${total("added")} −${total("removed")}</p>`,
    html`<pi2-diff .patch=${patch}></pi2-diff>`,
    files.filter((file) => file.not_shown || !file.patch).map(notShown),
  ];
}

define("pi2-review", ReviewElement);
