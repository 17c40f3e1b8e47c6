/** What `whileSwapped` writes down before it moves a file. The file that stood at `files[n]` is kept as `n`. */
export interface SwapRecord {
  /** `absent`: no file stood there. */
  files: { path: string; absent?: boolean }[];
  /** The mtime given to every swapped-in file, which shows whether it has been edited since. */
  stamp?: number;
  /** The files belong on this branch only. */
  branch?: string;
}

/**
 * Brings back the files that are kept in `folder`/aside. Whatever has been written in their place goes to
 * `folder`/replaced. Returns false, and does nothing, if another branch is checked out. It may be repeated after a kill.
 *
 * Another process runs its source text if pi2 dies, so it may use nothing from outside its body.
 */
export function undoSwap(root: string, folder: string): boolean {
  const fs = process.getBuiltinModule("node:fs");
  const { dirname, join } = process.getBuiltinModule("node:path");
  const aside = join(folder, "aside");
  if (!fs.existsSync(join(aside, "list.json"))) return true;
  const { files, stamp, branch }: SwapRecord = JSON.parse(fs.readFileSync(join(aside, "list.json"), "utf8"));
  if (branch) {
    const git = process.getBuiltinModule("node:child_process").spawnSync("git", ["-C", root, "symbolic-ref", "HEAD"]);
    if (String(git.stdout).trim() !== `refs/heads/${branch}`) return false;
  }

  const statOf = (path: string) => fs.lstatSync(path, { throwIfNoEntry: false });
  const move = (from: string, to: string) => {
    try {
      fs.renameSync(from, to);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
      fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
      fs.rmSync(from, { recursive: true });
    }
  };
  const save = (path: string) => {
    fs.mkdirSync(join(folder, "replaced"), { recursive: true });
    const to = join(fs.mkdtempSync(join(folder, "replaced", "v")), path);
    fs.mkdirSync(dirname(to), { recursive: true });
    move(join(root, path), to);
  };

  for (const [index, { path, absent }] of [...files.entries()].reverse()) {
    const [kept, target] = [join(aside, String(index)), join(root, path)];
    if (!absent && !statOf(kept)) continue;
    const parents = path.split("/").map((_, depth, names) => names.slice(0, depth).join("/"));
    // The checks run the model's code, which may have put a link in the way.
    const obstacle = parents.find((parent) => !statOf(join(root, parent))?.isDirectory());
    if (obstacle !== undefined && absent) continue;
    if (obstacle !== undefined && statOf(join(root, obstacle))) save(obstacle);
    const standIn = obstacle === undefined && statOf(target);
    if (standIn && !standIn.isDirectory() && Math.round(standIn.mtimeMs) === stamp) fs.unlinkSync(target);
    else if (standIn) save(path);

    if (absent) {
      for (const parent of parents.slice(1).reverse())
        if (fs.readdirSync(join(root, parent)).length === 0) fs.rmdirSync(join(root, parent));
    } else {
      fs.mkdirSync(dirname(target), { recursive: true });
      // Build tools must not treat output built from the swapped-in file as up to date.
      fs.lutimesSync(kept, new Date(), new Date());
      move(kept, target);
    }
  }
  fs.rmSync(join(aside, "list.json"));
  fs.rmSync(aside, { recursive: true });
  return true;
}
