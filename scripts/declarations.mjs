import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { root, run, tool } from "./workspace.mjs";

/** These have internal members, which a destructured parameter would still name. */
const PARAMETERS = { Setup: "setup", ToolContext: "context" };
const DESTRUCTURED = new RegExp(`\\{[^{}();]*\\}: (${Object.keys(PARAMETERS).join("|")})\\b`, "g");

/**
 * Writes the declarations of each `src` into its `dist`, without what is marked as internal. tsup's own do not work
 * with TypeScript 7. One run serves all, since most of its time goes to reading the layers beneath.
 */
export function writeDeclarations(libraries) {
  // One with a tsconfig of its own runs in a browser, and the DOM's types must not reach the others.
  const forBrowser = libraries.filter(({ src }) => existsSync(join(src, "../tsconfig.json")));
  const forNode = libraries.filter((library) => !forBrowser.includes(library));
  if (forNode.length > 0) write(forNode, ["ES2024"]);
  if (forBrowser.length > 0) write(forBrowser, ["ES2024", "DOM"]);
}

function write(libraries, lib) {
  const outDir = mkdtempSync(join(root, "node_modules/.declarations-"));
  // `npm run check` does the checking.
  const compilerOptions = { noEmit: false, noCheck: true, emitDeclarationOnly: true, stripInternal: true };
  writeFileSync(
    join(outDir, "tsconfig.json"),
    JSON.stringify({
      extends: join(root, "tsconfig.base.json"),
      compilerOptions: { ...compilerOptions, lib, rootDir: root, outDir },
      include: libraries.map(({ src }) => src),
    }),
  );
  run(tool("tsc"), ["--project", outDir]);
  for (const file of readdirSync(outDir, { recursive: true }).filter((name) => name.endsWith(".d.ts"))) {
    const path = join(outDir, file);
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(DESTRUCTURED, (_, type) => `${PARAMETERS[type]}: ${type}`),
    );
  }
  for (const { src, dist } of libraries) cpSync(join(outDir, relative(root, src)), dist, { recursive: true });
  rmSync(outDir, { recursive: true });
}
