import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
  const outDir = mkdtempSync(join(root, "node_modules/.declarations-"));
  // `npm run check` does the checking.
  const compilerOptions = { noEmit: false, noCheck: true, emitDeclarationOnly: true, stripInternal: true };
  writeFileSync(
    join(outDir, "tsconfig.json"),
    JSON.stringify({
      extends: join(root, "tsconfig.base.json"),
      compilerOptions: { ...compilerOptions, rootDir: root, outDir },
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
