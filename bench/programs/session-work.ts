// Does one piece of work on session files and prints what it cost. Usage: session-work NAME ARGUMENTS
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SessionStore } from "../../packages/session/src/index.ts";
import { sessionRetriever } from "../../packages/session/src/recall/index.ts";

const WORK = {
  /** Returns the number of steps. */
  async resume(root: string, path: string) {
    const { journal, history } = await new SessionStore(root, "/bench").open(path);
    journal.close();
    return history.filter((entry) => entry.type === "spend").length;
  },

  /** Returns the best match. */
  async recall(root: string, query: string) {
    const found = await sessionRetriever(root, "/bench").search(query, {
      limit: 5,
      signal: new AbortController().signal,
    });
    return found[0]?.text;
  },

  splitText: (path: string) => readFileSync(path, "utf8").split("\n").length,

  splitBytes(path: string) {
    const bytes = readFileSync(path);
    const lines: Buffer[] = [];
    for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
      lines.push(bytes.subarray(start, end));
    }
    return lines.length;
  },

  readAll(folder: string) {
    for (const name of readdirSync(folder)) readFileSync(join(folder, name));
  },
};

export type Work = typeof WORK;

export interface Cost {
  result: unknown;
  ms: number;
  cpuMs: number;
  /** The peak, in MB. */
  rss: number;
}

const [name, first = "", second = ""] = process.argv.slice(2);
const [began, before] = [performance.now(), process.cpuUsage()];
const result = await WORK[name as keyof Work](first, second);
const ms = performance.now() - began;
const { user, system } = process.cpuUsage(before);
const cost: Cost = { result, ms, cpuMs: (user + system) / 1000, rss: process.resourceUsage().maxRSS / 1024 };
console.log(JSON.stringify(cost));
