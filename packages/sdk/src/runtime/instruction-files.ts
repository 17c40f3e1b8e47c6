// Which files of a folder hold instructions, and what of them and their imports may be read.
import { closeSync, constants, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { hasSecretName, messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { stripEscapes } from "@pi2/tools";
import { DenyRules, usingHeld } from "@pi2/tools/internal";
import { nameOnce } from "../config/not-used.ts";
import { expandHome, foldersDownTo, type Places } from "../config/places.ts";

export interface Instructions {
  path: string;
  text: string;
}

export interface Reading {
  places: Places;
  deny: string[];
  /** The texts that the model has. One that is read is added, so a copy, a link or a cycle adds nothing. */
  known: Set<string>;
  notify(message: string): void;
}

/** Several agents' names for the same thing, of which the first counts. */
const ALTERNATIVES = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".pi/AGENTS.md", "PI.md"];
const ADDITIONS = [".claude/CLAUDE.md", "CLAUDE.local.md"];
const IN_HOME = [".claude/CLAUDE.md", ".codex/AGENTS.override.md", ".codex/AGENTS.md", ".config/opencode/AGENTS.md"];
const TEXT_FILE = /\.(md|mdc|markdown|txt)$|(rules|\/readme)$/i;
const MAX_BYTES = 64 * 1024;
const MAX_IMPORTS = 40;

export function instructionFiles(folder: string): string[] {
  return isFile(folder) ? [] : findFiles(folder, [...ALTERNATIVES, ...ADDITIONS]);
}

export function userInstructions(reading: Reading): Instructions[] {
  const { config, home } = reading.places;
  return firstOf([...findFiles(config, ALTERNATIVES), ...findFiles(home, IN_HOME)], reading, true);
}

export function folderInstructions(folder: string, reading: Reading): Instructions[] {
  return [
    ...firstOf(findFiles(folder, ALTERNATIVES), reading, false),
    ...findFiles(folder, ADDITIONS).flatMap((path) => withImports(path, reading, false)),
  ];
}

function firstOf(paths: string[], reading: Reading, isUsers: boolean): Instructions[] {
  const found: Instructions[] = [];
  for (const path of paths) {
    const [first] = found;
    const text = first && orNothing(() => readStart(realpathSync(path)).text);
    // A CLAUDE.md that imports AGENTS.md adds to it.
    if (!first || (text && importsOf(path, text, reading.places).includes(first.path)))
      found.push(...withImports(path, reading, isUsers));
    else if (text && !reading.known.has(text))
      nameOnce(reading.places, reading.notify, `${path}, since ${first.path} comes first. Import it there to use both`);
  }
  return found;
}

function withImports(top: string, reading: Reading, isUsers: boolean): Instructions[] {
  const { places, known, notify } = reading;
  const shown = (path: string) => (isUsers ? path : relative(places.cwd, path));
  const queue = new Set([top]);
  const found: Instructions[] = [];
  for (const path of queue) {
    try {
      if (found.length > MAX_IMPORTS) {
        notify(`${shown(top)} imports more than ${MAX_IMPORTS} files, so those from ${shown(path)} on were not used.`);
        break;
      }
      if (!isFile(path)) throw new Error("there is no such file");
      const real = realpathSync(path);
      if (path !== top || (!isUsers && real !== path)) requireHarmless(path, real, reading, isUsers);
      const { text, clipped } = readStart(real);
      if (!text || known.has(text)) continue;
      known.add(text);
      const garbled = text.includes("\uFFFD") ? " (some characters are lost: save it as UTF-8)" : "";
      notify(`Instructions: ${shown(path)}${clipped ? ` (only its first ${MAX_BYTES / 1024} KB)` : ""}${garbled}`);
      found.push({ path, text: clipped ? `${text}\n[The file goes on; read it for the rest.]` : text });
      for (const imported of importsOf(path, text, places)) queue.add(imported);
    } catch (error) {
      if (path === top) notify(`The instructions in ${shown(path)} were not used: ${messageOf(error)}.`);
      else nameOnce(places, notify, `${path}, which ${top} imports, since ${messageOf(error)}`);
    }
  }
  return found;
}

/** This is read with no permission check, so a cloned repository must not be able to point it at a secret. */
function requireHarmless(path: string, real: string, { places, deny }: Reading, isUsers: boolean): void {
  const subject = real === path ? "it" : `it links to ${real}, which`;
  if (!isUsers && !places.workspace.some((root) => foldersDownTo(root, real).length > 0))
    throw new Error(`${subject} is outside the workspace`);
  if (!TEXT_FILE.test(real)) throw new Error(`${subject} is not a text such as a .md or .txt file`);
  const rules = new DenyRules({ ...places, deny });
  if ([path, real].some((each) => hasSecretName(each) || rules.path("read", each)))
    throw new Error(`${subject} is a secret file, or a deny rule forbids reading it`);
}

/** Each `@path` outside code. One that is no file counts only if it looks like a text: `@types/node` is a package. */
function importsOf(file: string, text: string, { home }: Places): string[] {
  const prose = text.replace(/^[ \t]*(```|~~~).*?(^[ \t]*\1|$(?!.))|`[^`\n]*`|<!--.*?(-->|$(?!.))/gms, " ");
  return [...prose.matchAll(/(?<=^|[\s(*])@((?:\\ |[^\s()*])+)/g)]
    .map(([, name = ""]) => name.replace(/#.*|[.,;:!?"']+$/, "").replaceAll("\\ ", " "))
    .map((name) => resolve(dirname(file), expandHome(name, home)))
    .filter((path) => /\.(md|txt)$/i.test(path) || isFile(path));
}

/** In any letter case, so that a project reads the same on every file system. */
function findFiles(base: string, names: string[]): string[] {
  const listings = new Map<string, string[]>();
  return names.flatMap((name) => {
    const [folder, wanted] = [dirname(join(base, name)), basename(name)];
    const all = listings.get(folder) ?? orNothing(() => readdirSync(folder)) ?? [];
    listings.set(folder, all);
    const found = all.includes(wanted) ? wanted : all.find((each) => each.toLowerCase() === wanted.toLowerCase());
    return found && isFile(join(folder, found)) ? join(folder, found) : [];
  });
}

const isFile = (path: string) => orNothing(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;

function readStart(real: string): { text: string; clipped: boolean } {
  const descriptor = usingHeld(real, (path) => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  try {
    const buffer = Buffer.alloc(MAX_BYTES + 1);
    const length = readSync(descriptor, buffer);
    const decoded = new TextDecoder().decode(buffer.subarray(0, Math.min(length, MAX_BYTES)), { stream: true });
    return { text: stripEscapes(decoded.replace(/\r\n?/g, "\n")).trim(), clipped: length > MAX_BYTES };
  } finally {
    closeSync(descriptor);
  }
}
