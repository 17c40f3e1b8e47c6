// Regenerable files, which are left out of checkpoints. A name that people also use for their own work, such as
// `build`, counts only beside the config file of the tool that fills it, and then only for what that tool writes.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import { raw, statOf } from "./disk.ts";

/** Names that only tools use. */
const NAMES = [
  /^(node_modules|bower_components|__pycache__|__pypackages__|.+\.egg-info)$/,
  /^\.((pytest|mypy|ruff)_cache|tox|nox|hypothesis|gradle|turbo|next|nuxt|svelte-kit|parcel-cache)$/,
  /^\.(nyc_output|pnpm-store|zig-cache|dart_tool|stack-work|coverage|eslintcache|DS_Store)$/,
  /\.(pyc|tsbuildinfo)$/,
];
const PYTHON_PACKAGES = /(^|\/)python[\d.]+\/site-packages$/;
/** An object file is output if it lies beside one of these. */
const COMPILED = [".c", ".cc", ".cpp", ".cxx", ".m", ".s", ".S", ".f90"];
/** How ELF and Mach-O files begin. */
const PROGRAM_MAGIC = ["7f454c46", "cffaedfe"];

interface Tool {
  /** Any of these in a folder shows that the tool works there. */
  markers: string[];
  /** What it makes, by the path from that folder. */
  output: RegExp;
  /** People write such files too, so each must show that it was built. */
  needsProof?: boolean;
  /** Compiled programs without an extension are output too. */
  linksPrograms?: boolean;
  /** The folder is the tool's own, so this never holds for the workspace's root or beside sources. */
  ownsFolder?: boolean;
  /** The marker must also say this. */
  says?: RegExp;
}

const bundled = (folder: string) => new RegExp(`^${folder}/.*\\.([cm]?js|d\\.[cm]?ts|map)$`);

const TOOLS: Tool[] = [
  // People keep databases and results beside their programs, so Cargo's tag does not count for all of its folder.
  { markers: ["CACHEDIR.TAG"], says: /^(?!.*by cargo)/s, output: /./, ownsFolder: true },
  {
    markers: ["CACHEDIR.TAG"],
    says: /by cargo/,
    output:
      /^(CACHEDIR\.TAG|\.rust\w+\.json|doc|package|tmp)$|\/(deps|build|examples|incremental|\.fingerprint|\.cargo-[\w-]+)$|\.(d|rlib|a|so|dylib|wasm)$/,
    linksPrograms: true,
    ownsFolder: true,
  },
  {
    markers: ["pyvenv.cfg", "conda-meta"],
    output: /^(bin|lib|lib64|include|share|etc|man|ssl|conda-meta|pyvenv\.cfg|\.gitignore|\.lock)$/,
    ownsFolder: true,
  },
  {
    markers: ["CMakeCache.txt", "meson-private"],
    output:
      /(^|\/)(CMakeFiles|CMakeCache\.txt|Makefile|Testing|_deps|meson-\w+|compile_commands\.json|\.ninja_\w+|(cmake_install|CTestTestfile)\.cmake)$|\.(ninja|pc|o|o\.d|a|so(\.\d+)*|dylib)$/,
    linksPrograms: true,
    ownsFolder: true,
  },
  { markers: ["package.json"], says: /"build"\s*:/, output: bundled("dist"), needsProof: true },
  ...["dist", "build", "out"].map((folder) => ({
    markers: ["tsconfig.json"],
    says: new RegExp(`"outDir"\\s*:\\s*"(\\./)?${folder}["/]`),
    output: bundled(folder),
    needsProof: true,
  })),
  {
    markers: ["package.json"],
    output:
      /^(coverage\/(lcov-report|lcov\.info|coverage-final\.json|clover\.xml|tmp)|\.yarn\/(cache|unplugged|install-state\.gz))$/,
  },
  { markers: ["setup.py", "pyproject.toml"], output: /^build\/(lib|(lib|temp|bdist)\.[^/]+)$/ },
  {
    markers: ["pom.xml"],
    output: /^target\/((test-)?classes|generated-(test-)?sources|maven-\w+|(surefire|failsafe)-reports|[^/]+\.[jw]ar)$/,
  },
  {
    markers: ["build.gradle", "build.gradle.kts"],
    output: /^build\/(classes|generated|intermediates|kotlin|libs|outputs|reports|resources|test-results|tmp)$/,
  },
  { markers: ["mix.exs"], output: /^_build$/ },
  { markers: ["Gemfile"], output: /^vendor\/bundle$/ },
  { markers: ["Podfile.lock"], output: /^Pods$/ },
  { markers: [".terraform.lock.hcl"], output: /^\.terraform\/providers$/ },
];

const SOURCE_MARKERS = ["CMakeLists.txt", "meson.build", "package.json", "pyproject.toml", "setup.py", ".git"];

/** A tool that works in the folder `prefix`. */
export interface ToolAt {
  tool: Tool;
  /** From the root, with its last slash. */
  prefix: string;
}

export function toolsIn(root: string, prefix: string, names: ReadonlySet<string>): ToolAt[] {
  const textOf = (name: string) => orNothing(() => readFileSync(`${root}/${prefix}${name}`, "utf8")) ?? "";
  const isUsed = ({ markers, says, ownsFolder }: Tool) =>
    markers.some((name) => names.has(name) && (!says || says.test(textOf(name)))) &&
    !(ownsFolder && (prefix === "" || SOURCE_MARKERS.some((name) => names.has(name))));
  return TOOLS.filter(isUsed).map((tool) => ({ tool, prefix }));
}

/** `tools` are those of the folders above `path`. */
export function isCache(root: string, path: string, tools: readonly ToolAt[]): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const makes = ({ tool, prefix }: ToolAt) =>
    (tool.output.test(path.slice(prefix.length)) &&
      (!tool.needsProof || isBuilt(`${root}/${prefix}`, path.slice(prefix.length)))) ||
    (tool.linksPrograms && !name.includes(".") && isProgram(`${root}/${path}`));
  const isObjectFile = name.endsWith(".o") && COMPILED.some((end) => statOf(`${root}/${path.slice(0, -2)}${end}`));
  return NAMES.some((pattern) => pattern.test(name)) || PYTHON_PACKAGES.test(path) || isObjectFile || tools.some(makes);
}

const SCRIPT = /(\.d\.[cm]?ts|\.[cm]?js)$/;
const SOURCES = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".vue", ".svelte"];
/** As webpack, esbuild and Rollup name their chunks. A date or a word has too few kinds of character. */
const HASHED =
  /[-.]((?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}|(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z2-7]{8}|(?=.*\d[a-zA-Z])(?=.*[A-Z])(?=.*[a-z])\w{8})$/;

/** Whether `output`, such as `dist/a/b.js` in `project`, has a source map, a hash in its name, or a source. */
function isBuilt(project: string, output: string): boolean {
  if (output.endsWith(".map")) return SCRIPT.test(output.slice(0, -4)) || output.endsWith(".css.map");
  const stem = output.slice(output.indexOf("/") + 1).replace(SCRIPT, "");
  if (HASHED.test(stem) || statOf(`${project}${output}.map`)) return true;
  // `dist/esm/a.js` comes from `src/a.ts` too.
  const stems = new Set([stem, stem.replace(/^(esm?|cjs|types)\//, "")]);
  return [...stems].some((one) =>
    ["src/", ""].some((folder) => SOURCES.some((end) => statOf(`${project}${folder}${one}${end}`))),
  );
}

function isProgram(path: string): boolean {
  const file = statOf(path)?.isFile() ? orNothing(() => openSync(raw(path), "r")) : undefined;
  if (file === undefined) return false;
  const start = Buffer.alloc(4);
  orNothing(() => readSync(file, start));
  closeSync(file);
  return PROGRAM_MAGIC.includes(start.toString("hex"));
}
