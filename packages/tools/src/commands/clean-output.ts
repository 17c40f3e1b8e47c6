import { StringDecoder } from "node:string_decoder";
import { EscapeFilter } from "../text/escape-filter.ts";
import type { Redactor } from "../text/redactor.ts";
import type { Child } from "./processes.ts";

const THROTTLE_MS = 5;

/** Passes a child's output to `sink` as text without escapes or keys. Returns a function that flushes and stops. */
export function readCleanOutput(child: Child, redactor: Redactor, sink: (text: string) => void): () => void {
  const emit = (text: string) => text !== "" && sink(text);
  const stops = child.output.map((stream) => {
    const decoder = new StringDecoder();
    // Escapes go first, since `grep --color` puts them in the middle of a key.
    const escapes = new EscapeFilter();
    const keys = redactor.stream();
    const read = (chunk: Buffer) => emit(keys.push(escapes.push(decoder.write(chunk))));
    stream.on("data", read);
    return () => {
      stream.off("data", read);
      emit(keys.push(escapes.push(decoder.end()) + escapes.end()) + keys.end());
    };
  });
  return () => {
    for (const stop of stops) stop();
  };
}

/** Keeps reading, since a closed pipe would kill the child, but slowly, so that `yes &` cannot keep us busy. */
export function leaveRunning(child: Child): void {
  child.unref();
  for (const stream of child.output) {
    stream.on("data", () => {
      stream.pause();
      setTimeout(() => stream.resume(), THROTTLE_MS).unref();
    });
  }
}
