import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { COMMAND } from "../support/places.ts";
import type { Project } from "./clone.ts";
import { PLACES, WAYS } from "./run.ts";

export const HELP = `Usage: npm run bench -- replay --repo PATH --commit REV --check CMD [--setup CMD] [OPTIONS]
       npm run bench -- replay --cases FILE [OPTIONS]

Gives pi2 the commit's subject as its goal, in a clone at the commit's parent, with a scripted model:

  source   The commit's tests are there and fail, and the model applies the rest. Right: done
  whole    The model applies the whole commit. Right: done or review, with every file kept
  nothing  The model only says "Done." Right: any other outcome, after at least one round

  --setup CMD    Run once in the clone, as its developer would have. pi2 is not told of it
  --cases FILE   A JSON list of { name, language, repo, commit, check, setup }. Cases of one name share a row
  --only A,B     Only the cases whose NAME@COMMIT contains one of these
  --ways A,B     Of ${WAYS.join(", ")} (default: all)
  --places A,B   Of ${PLACES.join(", ")} (default: both)
  --jobs N       How many cases run at once (default: 1)
  --pi2 PATH     Another built main.js
  --keep DIR     Keep the prepared clones there, and reuse them. One benchmark at a time may use a clone
  --out FILE     Write every run there as JSON, as it goes

The set-up and the first runs of the check are outside any sandbox, so replay only code that you trust.
It exits with 1 if a run is wrong, or if none could be made.`;

export interface Case extends Project {
  name: string;
  language: string;
  commit: string;
}

export type Options = NonNullable<ReturnType<typeof readOptions>>;

export const labelOf = ({ name, commit }: Case) => `${name}@${commit.replace(/^([\da-f]{7})[\da-f]+$/, "$1")}`;

// npm runs scripts in the repository's root, and not where the user is.
const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);

/** Undefined for --help. Throws what the user must put right. */
export function readOptions() {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    options: {
      repo: text,
      commit: text,
      check: text,
      setup: text,
      cases: text,
      only: text,
      ways: text,
      places: text,
      jobs: { type: "string", default: "1" },
      pi2: { type: "string", default: COMMAND },
      keep: text,
      out: text,
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return undefined;
  if (!/^[1-9]\d*$/.test(values.jobs)) throw new Error(`--jobs takes a whole number from 1, not "${values.jobs}".`);
  const pi2 = fromUser(values.pi2);
  if (!existsSync(pi2)) throw new Error(`There is no ${pi2} for --pi2.`);
  const out = values.out && fromUser(values.out);
  if (out && !existsSync(dirname(out))) throw new Error(`There is no folder ${dirname(out)} for --out.`);
  if (values.cases && (values.repo || values.commit || values.check || values.setup)) {
    throw new Error("--cases takes the place of --repo, --commit, --check and --setup.");
  }

  const all = values.cases ? readCases(fromUser(values.cases)) : [caseOf(values, fromUser("."), "The command line")];
  const cases = all.filter((one) => values.only?.split(",").some((part) => labelOf(one).includes(part)) ?? true);
  if (cases.length === 0) throw new Error(`No case is chosen, of: ${all.map(labelOf).join(", ")}`);
  return {
    cases,
    ways: pick("way", values.ways, WAYS),
    places: pick("place", values.places, PLACES),
    jobs: Number(values.jobs),
    pi2,
    keep: values.keep && fromUser(values.keep),
    out,
  };
}

function readCases(file: string): Case[] {
  const list: unknown = JSON.parse(readFileSync(file, "utf8"));
  if (!Array.isArray(list)) throw new Error(`${file} must hold a list of cases.`);
  return list.map((fields, index) => caseOf(Object(fields), dirname(file), `Case ${index + 1} of ${file}`));
}

function caseOf(fields: Record<string, unknown>, folder: string, origin: string): Case {
  const optional = (key: string) => (fields[key] === undefined ? undefined : required(key));
  function required(key: string): string {
    const value = fields[key];
    if (typeof value !== "string" || value === "") throw new Error(`${origin} needs a text for "${key}".`);
    return value;
  }
  const repo = resolve(folder, required("repo"));
  if (!existsSync(repo)) throw new Error(`There is no repository ${repo}.`);
  return {
    name: optional("name") ?? basename(repo),
    language: optional("language") ?? "",
    repo,
    commit: required("commit"),
    check: required("check"),
    setup: optional("setup"),
  };
}

function pick<Name extends string>(kind: string, list: string | undefined, known: readonly Name[]): Name[] {
  const given = list?.split(",") ?? known;
  const unknown = given.find((name) => !known.includes(name as Name));
  if (unknown !== undefined) throw new Error(`There is no ${kind} "${unknown}". Choose from ${known.join(", ")}.`);
  return known.filter((name) => given.includes(name));
}
