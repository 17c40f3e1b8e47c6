import { chmod, readdir, rm } from "node:fs/promises";
import { join } from "node:path";

export async function removeFolder(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  // Some tools leave folders that cannot be written, as Go does with its modules.
  await remove().catch(() => unlock(path).then(remove));
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}
