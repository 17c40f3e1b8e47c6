import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { Refusal } from "./refusal.ts";

/** A file of the web chat, from the first folder that has it. It is read each time, so an edit shows at once. */
export async function chatFile(folders: string[], name: string): Promise<Response> {
  const type = /^[\w-]+(\.[\w-]+)+$/.test(name) && name.length < 100 && getMimeType(name.toLowerCase());
  for (const folder of type ? folders : []) {
    const bytes = await readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw new Error(`Cannot read ${name} of the web chat: ${error.code}.`);
    });
    if (bytes && type) return new Response(bytes, { headers: { "Content-Type": type } });
  }
  throw new Refusal(404, "The web chat has no such file.");
}
