import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Options } from "tsup";

/** In the order of the cascade. They are joined and not minified, since users start their own `chat.css` from ours. */
const STYLES = ["base", "frame", "conversation", "panels", "composer", "overrides"];

/** Writes the files of the web chat into `folder`. */
export async function buildChat(folder: string, esbuildPlugins: Options["esbuildPlugins"] = []): Promise<void> {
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
    esbuildPlugins,
  });
  await cp(join(source, "public"), folder, { recursive: true });
  const styles = await Promise.all(STYLES.map((name) => readFile(join(source, "styles", `${name}.css`), "utf8")));
  await writeFile(join(folder, "chat.css"), styles.join("\n"));
}
