// Importing this defines every element.
export { HttpClient } from "@pi2/client";
export { html } from "lit";
export { ChatElement } from "./chat/chat.ts";
export { ApprovalElement, type Question } from "./parts/approval.ts";
export type { CompletionSources } from "./parts/completion.ts";
export { ComposerElement, type Draft } from "./parts/composer.ts";
export { DiffElement } from "./parts/diff.ts";
export { GoalElement } from "./parts/goal.ts";
export { MarkdownElement } from "./parts/markdown/markdown.ts";
export { MessagesElement } from "./parts/messages.ts";
export type { CommandHint } from "./parts/suggestions.ts";
export { type ToolCall, ToolCallElement, type ToolRenderer, type ToolRenderers } from "./parts/tool-call.ts";
export { ReviewElement } from "./runs/review.ts";
export { RunListElement } from "./runs/run-list.ts";
export { RunsElement } from "./runs/runs-screen.ts";
