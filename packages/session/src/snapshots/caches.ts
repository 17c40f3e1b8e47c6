// What can be made again, and so is left out of checkpoints. A name that people also use for their own work, such as
// `build`, counts only beside the file of the tool that fills it, and then only for what that tool writes.
import { readFileSync } from "node:fs";
import { attempt } from "../attempt.ts";
import { statOf } from "./disk.ts";

/** Names that only a tool gives. */
const NAMES = [
  /^(node_modules|bower_components|site-packages|__pycache__|__pypackages__|.+\.egg-info)$/,
  /^\.((pytest|mypy|ruff)_cache|tox|nox|hypothesis|gradle|turbo|next|nuxt|svelte-kit|parcel-cache)$/,
  /^\.(nyc_output|pnpm-store|zig-cache|dart_tool|stack-work|coverage|eslintcache|DS_Store)$/,
  /\.(pyc|tsbuildinfo|o)$/,
];

interface Tool {
  /** Any of these in a folder shows that the tool works there. */
  markers: string[];
  /** What it makes, by the path from that folder. */
  output: RegExp;
  /** Its executables without an extension are output too. */
  linksPrograms?: boolean;
  /** The folder is the tool's own, so this never holds for the workspace's root or beside sources. */
  ownsFolder?: boolean;
  /** The marker must also say this. */
  says?: RegExp;
}

const bundled = (folder: string) => new RegExp(`^${folder}/.*\\.([cm]?js|d\\.[cm]?ts|map|css|html)$`);

const TOOLS: Tool[] = [
  { markers: ["CACHEDIR.TAG"], output: /./, ownsFolder: true },
  {
    markers: ["pyvenv.cfg", "conda-meta"],
    output: /^(bin|lib|lib64|include|share|etc|man|ssl|conda-meta|pyvenv\.cfg|\.gitignore|\.lock)$/,
    ownsFolder: true,
  },
  {
    markers: ["CMakeCache.txt", "meson-private"],
    output:
      /(^|\/)(CMakeFiles|CMakeCache\.txt|Makefile|Testing|_deps|meson-\w+|compile_commands\.json|\.ninja_\w+)$|\.(cmake|ninja|pc|a|so(\.\d+)*|dylib|p)$/,
    linksPrograms: true,
    ownsFolder: true,
  },
  { markers: ["package.json"], says: /"build"\s*:/, output: bundled("dist") },
  ...["dist", "build", "out"].map((folder) => ({
    markers: ["tsconfig.json"],
    says: new RegExp(`"outDir"\\s*:\\s*"(\\./)?${folder}["/]`),
    output: bundled(folder),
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
  { markers: ["Cargo.toml"], output: /^target\/(debug|release)$/ },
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
  const textOf = (name: string) => attempt(() => readFileSync(`${root}/${prefix}${name}`, "utf8")) ?? "";
  const isUsed = ({ markers, says, ownsFolder }: Tool) =>
    markers.some((name) => names.has(name) && (!says || says.test(textOf(name)))) &&
    !(ownsFolder && (prefix === "" || SOURCE_MARKERS.some((name) => names.has(name))));
  return TOOLS.filter(isUsed).map((tool) => ({ tool, prefix }));
}

/** `tools` are those of the folders above `path`. */
export function isCache(root: string, path: string, tools: readonly ToolAt[]): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const isProgram = () => {
    const stats = name.includes(".") ? undefined : statOf(`${root}/${path}`);
    return stats?.isFile() === true && (stats.mode & 0o100) !== 0;
  };
  return (
    NAMES.some((pattern) => pattern.test(name)) ||
    tools.some(({ tool, prefix }) => tool.output.test(path.slice(prefix.length)) || (tool.linksPrograms && isProgram()))
  );
}
