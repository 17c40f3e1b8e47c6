import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Options } from "tsup";

type Plugins = NonNullable<Options["esbuildPlugins"]>;

// tsup bundles this file into its config, where of `import.meta` only `url` still means this place.
const here = fileURLToPath(new URL(".", import.meta.url));

/** Each must match once in lit-html. Its markers lose their `$`, which `setAttribute` does not take in a name. */
const LIT_REWRITES: [RegExp, string][] = [
  [/\b\w+\.trustedTypes\b/g, "undefined"],
  [/\b(\w+)\.innerHTML=(\w+)/g, "fillTemplate($1,$2)"],
  [/"\$lit\$"/g, '"-lit-"'],
  [/`lit\$(\$\{Math\.random[^}]+\})\$`/g, "`lit-$1-`"],
];

const forThePage: Plugins[number] = {
  name: "for the page",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^\.\/styles\.ts$/ }, () => ({ path: join(here, "app/linked-styles.ts") }));
    esbuild.onLoad({ filter: /lit-html[/\\]lit-html\.js$/ }, async ({ path }) => {
      let code = await readFile(path, "utf8");
      for (const [pattern, replacement] of LIT_REWRITES) {
        if (code.match(pattern)?.length !== 1) throw new Error(`lit-html no longer has ${pattern} exactly once.`);
        code = code.replace(pattern, replacement);
      }
      return {
        contents: `import { fillTemplate } from ${JSON.stringify(join(here, "app/template-nodes.ts"))};${code}`,
      };
    });
  },
};

/** Writes the files that `pi2 serve` serves into `folder`. */
export async function buildApp(folder: string, esbuildPlugins: Plugins = []): Promise<void> {
  await build({
    entry: { chat: join(here, "src/index.ts"), page: join(here, "app/page.ts") },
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
    esbuildPlugins: [forThePage, ...esbuildPlugins],
  });
  await cp(join(here, "app/public"), folder, { recursive: true });
  // Joined and not minified, since users start their own `chat.css` from ours.
  const names = (await readFile(join(here, "src/base/styles.ts"), "utf8")).match(/styles\/[\w-]+\.css/g) ?? [];
  const styles = await Promise.all(names.map((name) => readFile(join(here, "src/base", name), "utf8")));
  await writeFile(join(folder, "chat.css"), styles.join("\n"));
}
