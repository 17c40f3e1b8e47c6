import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { defineTool, type Tool, Type } from "@pi2/agent-core";
import { judgedPath, withHeld } from "@pi2/tools/internal";
import { expandHome } from "../config/places.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Runtime } from "./runtime.ts";

const MAX_MB = 20;

export function sendFileTool({ setup, toolbox }: Runtime, send: NonNullable<SessionOptions["sendFile"]>): Tool {
  const { cwd, home } = setup.places;
  const absolute = (path: string) => resolve(cwd, expandHome(path, home));

  /** A mask would damage a binary file, so one that needs it is not sent. */
  function masked(data: Buffer, path: string): Buffer {
    const { redactor } = toolbox;
    if (isUtf8(data) && !data.includes(0)) return Buffer.from(redactor.redact(data.toString()));
    const readings = [data.toString("latin1"), data.toString("utf16le"), data.subarray(1).toString("utf16le")];
    if (readings.every((text) => redactor.redact(text) === text)) return data;
    throw new Error(`${path} holds a secret, and is not UTF-8 text in which that could be masked.`);
  }

  return toolbox.withOwnTmp(
    defineTool({
      name: "send_file",
      description: "Send a file to the user, such as a report, a patch or an image.",
      parameters: Type.Object({ path: Type.String() }),
      effects: ({ path }) => [{ kind: "read", path: absolute(path) }],
      view: ({ path }) => ({ title: `Send ${path}` }),
      async execute({ path }, { grant }) {
        const real = judgedPath(absolute(path), grant);
        const missing = new Error(`There is no file ${path}. To send a folder, pack it first.`);
        if (!existsSync(real)) throw missing;
        const data = await withHeld(real, async (held) => {
          const stats = await stat(held);
          if (!stats.isFile()) throw missing;
          if (stats.size === 0) throw new Error(`${path} is empty.`);
          if (stats.size > MAX_MB * 2 ** 20) throw new Error(`${path} is over ${MAX_MB} MB. Send a part of it.`);
          return readFile(held);
        });
        await send({ name: basename(path), data: masked(data, path) });
        return `Sent ${basename(path)}.`;
      },
    }),
  );
}
