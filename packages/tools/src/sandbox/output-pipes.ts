import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import type { ToolboxContext } from "../context.ts";

/** Named pipes that carry output out of a sandbox. Making one takes a process, so they are used again. */
export class OutputPipes {
  readonly #folder: string;
  readonly #env: ToolboxContext["env"];
  readonly #free: string[] = [];
  #made = 0;

  constructor(folder: string, env: ToolboxContext["env"]) {
    this.#folder = folder;
    this.#env = env;
  }

  /** Call `release` once the command has opened `path`: a pipe that has no writer reads as ended. */
  open(): { path: string; reader: Socket; release(): void } {
    const path = this.#free.pop() ?? this.#make();
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    const reader = new Socket({ fd, readable: true, writable: false });
    reader.once("close", () => reader.readableEnded && this.#free.push(path));
    return { path, reader, release: () => closeSync(writer) };
  }

  #make(): string {
    const path = join(this.#folder, `output-${++this.#made}`);
    spawnSync("mkfifo", [path], { env: this.#env, stdio: "ignore" });
    return path;
  }
}
