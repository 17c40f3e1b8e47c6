import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "#test-support";

/** No home, so no identity and no settings. */
export const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

export function at(root) {
  const sh = (command) =>
    execFileSync("sh", ["-ec", command], { cwd: root, env: { ...env, ...SOMEONE }, stdio: "pipe" });
  return {
    root,
    sh: (command) => sh(command).toString().trimEnd(),
    read: (path) => readFileSync(join(root, path), "utf8"),
    write(path, text) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    },
  };
}

const SOMEONE = { GIT_AUTHOR_NAME: "A", GIT_COMMITTER_NAME: "A", EMAIL: "a@example.com" };

export function repository(files = { "a.txt": "a\n" }) {
  const repo = at(scratch(files));
  repo.sh("git init -qb main; git add .; git commit -qm Start --allow-empty");
  return repo;
}

/** A script that sets up each way in which a repository can make git run a program. They all create `marker`. */
export const traps = (marker) => `
  mkdir -p .git/hooks .git/info
  for hook in pre-commit post-commit post-merge post-index-change reference-transaction; do
    printf '#!/bin/sh\\ntouch ${marker}\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook
  done
  echo '* filter=trap' > .git/info/attributes
  git config filter.trap.clean 'touch ${marker}; cat'
  git config filter.trap.smudge 'touch ${marker}; cat'
  git config core.fsmonitor 'touch ${marker}'`;
