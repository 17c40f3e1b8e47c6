// Paths that a read rule denies, and that git tracks.
import { beforeEach, describe, expect, test } from "vitest";
import { needs } from "#test-support";
import { projectOf, USERS } from "./as-user.ts";

beforeEach((context) => needs(context, "bwrap"));

describe.for(USERS.flatMap((uid) => ["normal", "auto"].map((mode) => ({ uid, mode }))))(
  "as user $uid in mode $mode",
  ({ uid, mode }) => {
    test("a commit neither deletes nor empties them, and a template does not stop it", async () => {
      const files = { "secrets/a": "hush", ".env.example": "A=1\n", "keys.json": "hush" };
      const { open, sh } = projectOf(uid, files);
      const commit = async (...deny: string[]) => {
        const { bash, close } = await open({ mode, deny });
        await bash("echo more >> README; git add -A; git commit -qam next");
        await close();
        return sh("git diff --name-status $(git rev-list --max-parents=0 HEAD) HEAD");
      };
      expect(await commit("read(./secrets/**)", "read(./.env.*)")).toBe("M\tREADME\n");
      expect(await commit("read(keys.json)")).toBe("M\tREADME\n");
    });

    test("a diff against a commit does not print a denied folder's files as deleted", async () => {
      const { open, sh } = projectOf(uid, { "secrets/deep/a": "hush" });
      sh("echo more >> README");
      const { bash } = await open({ mode, deny: ["read(secrets/**)"] });
      expect(await bash("git diff HEAD")).toMatch(/forbids that.* -- ':\/!secrets'/);
      for (const command of ["git diff", "git diff HEAD -- ':/!secrets'"])
        expect((await bash(command)).match(/hush|\+more/g)).toEqual(["+more"]);
      sh("git update-index --assume-unchanged secrets/deep/a");
      expect((await bash("git diff HEAD")).match(/hush|\+more/g)).toEqual(["+more"]);
    });
  },
);

test("a template stays unreadable if it has changed, or a rule names it", async () => {
  const { open, sh } = projectOf(USERS[0], { ".env.example": "A=1\n", ".env.sample": "hush\n" });
  sh("echo hush >> .env.example");
  const { unseen } = await open({ deny: ["read(.env.*)", "read(./.env.sample)"] });
  expect((await unseen("cat .env.example .env.sample")).match(/hush|: Permission denied/g)).toEqual([
    ": Permission denied",
    ": Permission denied",
  ]);
});
