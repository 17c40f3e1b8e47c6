import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "../paths.ts";

export interface Mount {
  path: string;
  /** `hidden` looks empty, so that a program that reads `.env` goes on. `blocked` cannot be opened. */
  access: "write" | "read" | "hidden" | "blocked";
  /** What is mounted there, if not the path itself. */
  source?: string;
}

/** All that a hidden file holds. It is a comment in most of the formats that keep secrets. */
const HIDDEN_TEXT = "# Hidden by the pi2 sandbox.";

/** bubblewrap takes 9,000, which leaves some for the rest. A file takes three, and a hidden folder six. */
const MAX_ARGUMENTS = 8800;

/** bubblewrap's arguments for `mounts`, of which a later one overrides an earlier one at the same path. */
export function mountArguments(mounts: Mount[], state: string): string[] {
  const standIns = { hidden: join(state, "hidden"), blocked: join(state, "blocked") };
  writeFileSync(standIns.hidden, `${HIDDEN_TEXT}\n`);
  writeFileSync(standIns.blocked, "", { mode: 0 });

  const byPath = new Map([{ path: "/", access: "read" } as Mount, ...mounts].map((mount) => [mount.path, mount]));
  const tooMany = () =>
    new Error(
      `It would have to mask ${byPath.size} secret or denied files and folders, which is more than bubblewrap takes. ` +
        "Deny the folders that hold them, as in read(certs/**); to guard a goal's tests, use --protect.",
    );
  if (byPath.size * 3 > MAX_ARGUMENTS) throw tooMany();
  // Outer folders first, so that a workspace shows through a hidden folder that holds it.
  const sorted = [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
  const blocked = sorted.filter(({ access }) => access === "blocked");
  const sealing: string[] = [];
  const [root = [], ...rest] = sorted
    .filter((mount) => !blocked.some((outer) => outer !== mount && isWithin(outer.path, mount.path)))
    .map(({ path, access, source = path }) => {
      if (access === "write" || access === "read") return [access === "write" ? "--bind" : "--ro-bind", source, path];
      if (!statSync(path).isDirectory()) return ["--ro-bind", standIns[access], path];
      sealing.push("--remount-ro", path);
      return ["--perms", access === "blocked" ? "0000" : "0755", "--tmpfs", path];
    });
  const all = [...root, "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", ...rest.flat(), ...sealing];
  if (all.length > MAX_ARGUMENTS) throw tooMany();
  return all;
}
