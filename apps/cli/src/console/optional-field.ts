import { Field, type Input } from "@pi2/tui";

/** Unlike other fields, it can be left empty. */
export class OptionalField extends Field {
  override handle(input: Input): { answer: string } | undefined {
    return input.type === "key" && input.key === "enter" ? { answer: this.editor.value.trim() } : super.handle(input);
  }
}
