/** A parser that pauses whenever it has run out of text. */
export type Parser<Result = void> = Generator<void, Result>;

/** Text that is still arriving, for a parser that reads it from top to bottom. */
export class StreamedText {
  /** What has arrived and is not read yet. */
  pending = "";
  ended = false;

  /**
   * Reads through the first of `markers`, and returns it, or undefined if the text ends first.
   * What comes before goes to `sink` as soon as it cannot be the start of a marker.
   */
  *until(markers: readonly string[], sink: (text: string) => void = () => {}): Parser<string | undefined> {
    for (; ; yield) {
      const { pending, ended } = this;
      let at = 0;
      let found: string | undefined;
      for (; at < pending.length; at++) {
        found = markers.find((marker) => pending.startsWith(marker, at));
        if (found || (!ended && markers.some((marker) => marker.startsWith(pending.slice(at))))) break;
      }
      this.pending = pending.slice(at + (found?.length ?? 0));
      sink(pending.slice(0, at));
      if (found || ended) return found;
    }
  }

  /** The text before `marker`, or undefined if it never comes. */
  *before(marker: string): Parser<string | undefined> {
    let text = "";
    const found = yield* this.until([marker], (piece) => {
      text += piece;
    });
    return found && text;
  }

  /** Reads through `marker` if nothing but white space comes before it, and otherwise reads nothing. */
  *skip(marker: string): Parser<boolean> {
    for (; ; yield) {
      const text = this.pending.trimStart();
      if (text.startsWith(marker)) {
        this.pending = text.slice(marker.length);
        return true;
      }
      if (this.ended || !marker.startsWith(text)) return false;
    }
  }
}
