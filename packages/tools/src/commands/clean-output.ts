import { StringDecoder } from "node:string_decoder";
import type { Child } from "../processes/processes.ts";
import { EscapeFilter } from "../text/escape-filter.ts";
import type { Redactor } from "../text/redactor.ts";

const THROTTLE_MS = 5;
/** How long output may go on after the exit, when something that the command started holds the pipe open. */
const LINGER_MS = 200;

/** Turns one stream's bytes into text without escapes or keys, and passes that to `sink`. */
export function cleaner(redactor: Redactor, sink: (text: string) => void) {
  const emit = (text: string) => text !== "" && sink(text);
  const decoder = new StringDecoder();
  // Escapes go first, since `grep --color` puts them in the middle of a key.
  const escapes = new EscapeFilter();
  const keys = redactor.stream();
  let afterReturn = false;
  /** A progress bar redraws itself after a CR. Without a break there, its 1 and 2 would read as 12. */
  const lines = (text: string) => {
    const rest = afterReturn ? text.replace(/^\r*\n?/, "") : text;
    if (text) afterReturn = text.endsWith("\r");
    return rest.replace(/\r+\n?/g, "\n");
  };
  return {
    push: (chunk: Buffer) => emit(keys.push(escapes.push(lines(decoder.write(chunk))))),
    end: () => emit(keys.push(escapes.push(decoder.end()) + escapes.end()) + keys.end()),
  };
}

export interface CleanOutput {
  /** It can be replaced in the middle of a key, which a new reader would not recognise. */
  sink(text: string): void;
  /** Flushes and stops. */
  end(): void;
}

/** Passes a child's cleaned output to `sink`. */
export function readCleanOutput(child: Child, redactor: Redactor, sink: CleanOutput["sink"] = () => {}): CleanOutput {
  const stops = child.output.map((stream) => {
    const { push, end } = cleaner(redactor, (text) => output.sink(text));
    stream.on("data", push);
    return () => {
      stream.off("data", push);
      end();
    };
  });
  const output = {
    sink,
    end() {
      for (const stop of stops) stop();
    },
  };
  return output;
}

export function drainsSoon(child: Child): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall, timers run before reads. The pipe's last bytes, its end and its closing each take a turn of the loop.
    const giveUp = (turns: number) => void (turns === 0 ? resolve(false) : setImmediate(giveUp, turns - 1));
    const timer = setTimeout(giveUp, LINGER_MS, 3);
    child.drained.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/** Keeps reading, since a closed pipe would kill the child, but slowly, so that `yes &` cannot keep us busy. */
export function leaveRunning(child: Child, isUnwatched = () => true): void {
  child.unref();
  for (const stream of child.output) {
    stream.on("data", () => {
      if (!isUnwatched()) return;
      stream.pause();
      setTimeout(() => stream.resume(), THROTTLE_MS).unref();
    });
  }
}
