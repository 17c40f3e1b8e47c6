// A checkout's .git is within the model's reach, and its config can name programs: filters, above all. So a copy is
// kept beside the checkout, out of reach, and put back before the harness runs git there.
import { copyFileSync, existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { GoalError } from "../errors.ts";

const copyFor = (root: string) => `${root}.pi2-git-config`;

export const isCheckout = (root: string) => existsSync(copyFor(root));

export const trustConfig = (root: string) => copyFileSync(join(root, ".git/config"), copyFor(root));

export const forgetConfig = (root: string) => rmSync(copyFor(root), { force: true });

export function restoreConfig(root: string): void {
  if (!lstatSync(join(root, ".git"), { throwIfNoEntry: false })?.isDirectory()) {
    throw new GoalError(`The checkout ${root} has lost its .git folder. Take what you need from it, and start afresh.`);
  }
  rmSync(join(root, ".git/commondir"), { recursive: true, force: true });
  const config = join(root, ".git/config");
  const isFile = lstatSync(config, { throwIfNoEntry: false })?.isFile();
  if (isFile && readFileSync(config).equals(readFileSync(copyFor(root)))) return;
  rmSync(config, { recursive: true, force: true });
  copyFileSync(copyFor(root), config);
}
