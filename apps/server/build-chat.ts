import { cp } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";

/** Writes the files of the web chat into `folder`. */
export async function buildChat(folder: string): Promise<void> {
  // tsup bundles this file into its config, where of `import.meta` only `url` still means this place.
  const source = fileURLToPath(new URL("chat", import.meta.url));
  await build({
    entry: { chat: join(source, "chat-element.ts"), page: join(source, "page.ts") },
    outDir: folder,
    outExtension: () => ({ js: ".js" }),
    config: false,
    silent: true,
    format: "esm",
    platform: "browser",
    target: "es2023",
    splitting: false,
    minify: true,
    noExternal: [/./],
  });
  await cp(join(source, "public"), folder, { recursive: true });
}
