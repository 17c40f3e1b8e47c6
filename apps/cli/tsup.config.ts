import { defineConfig } from "tsup";
import root from "../../package.json" with { type: "json" };

export default defineConfig({
  entry: ["src/main.ts"],
  format: "esm",
  target: "node20",
  // Each lazy import becomes a chunk, so a run parses only the code that it uses.
  splitting: true,
  minify: true,
  clean: true,
  removeNodeProtocol: false,
  // All is bundled but the root package's dependencies, which hold native programs.
  noExternal: [new RegExp(`^(?!(${Object.keys(root.dependencies).join("|")})$)`)],
  external: Object.keys(root.dependencies),
  define: { PI2_VERSION: JSON.stringify(root.version), __filename: "import.meta.filename" },
  // Bundled CommonJS calls `require` for Node's own modules.
  banner: { js: 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});
