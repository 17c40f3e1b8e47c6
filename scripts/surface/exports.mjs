import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { writeDeclarations } from "../declarations.mjs";
import { libraries } from "../release/packages.mjs";
import { root } from "../workspace.mjs";

/** For each public entry of each library, a page of all that it exports and every type that those mention. */
export async function exportRecords(scratch) {
  // Linked as if installed, so that one library's types count as imports in another's record.
  const installed = libraries().map((library) => ({ ...library, at: join(scratch, library.name) }));
  writeDeclarations(installed.map(({ folder, at }) => ({ src: join(folder, "src"), dist: join(at, "dist") })));
  for (const { name, at, publishConfig } of installed)
    writeFileSync(join(at, "package.json"), JSON.stringify({ name, type: "module", ...publishConfig }));
  mkdirSync(join(scratch, "node_modules/@sinclair"), { recursive: true });
  symlinkSync(join(scratch, "@pi2"), join(scratch, "node_modules/@pi2"));
  symlinkSync(
    join(root, "packages/sdk/node_modules/@sinclair/typebox"),
    join(scratch, "node_modules/@sinclair/typebox"),
  );
  symlinkSync(join(root, "packages/web-ui/node_modules/lit"), join(scratch, "node_modules/lit"));
  symlinkSync(join(root, "node_modules/@types"), join(scratch, "node_modules/@types"));

  const entries = installed.flatMap(({ name, at, folder, publishConfig }) =>
    Object.entries(publishConfig.exports)
      .filter(([path]) => !path.startsWith("./internal"))
      .map(([path, { types }]) => ({
        specifier: join(name, path),
        at,
        types: join(at, types),
        source: join(folder, types.replace(/dist(.*)\.d/, "src$1")),
      })),
  );
  const configs = entries.map((entry) => configFor(entry, scratch));
  const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: entries.map(({ types }) => types) });
  // The report shows a class in the same way whether it is exported or only its type is.
  const values = await Promise.all(entries.map(async ({ source }) => Object.keys(await import(source)).sort()));
  return Object.fromEntries(
    entries.map(({ specifier }, index) => {
      const messageCallback = (message) => Object.assign(message, { handled: true });
      Extractor.invoke(configs[index], { compilerState, localBuild: true, messageCallback });
      const [, report] = /```ts\n(.*)```/s.exec(readFileSync(join(scratch, `${fileOf(specifier)}.api.md`), "utf8"));
      return [
        `surface/${fileOf(specifier)}.txt`,
        `// ${specifier}\n// At run time: ${values[index].join(", ") || "nothing"}\n\n${withoutComments(report)}\n`,
      ];
    }),
  );
}

const fileOf = (specifier) => specifier.replace("@pi2/", "").replace("/", ".");

/** A better comment is no change of the surface. */
const withoutComments = (report) => report.replace(/^ *(\/\/.*|\/\*\*[\s\S]*?\*\/)\n/gm, "").trim();

function configFor({ specifier, at, types }, scratch) {
  const compilerOptions = { module: "NodeNext", target: "ES2023", types: ["node"], strict: true, skipLibCheck: true };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(at, "package.json"),
    configObject: {
      projectFolder: scratch,
      mainEntryPointFilePath: types,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      apiReport: {
        enabled: true,
        reportFileName: fileOf(specifier),
        reportFolder: scratch,
        reportTempFolder: join(scratch, "temporary"),
        includeForgottenExports: true,
      },
    },
  });
}
