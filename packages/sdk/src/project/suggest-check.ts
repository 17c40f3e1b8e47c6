import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { bytesOf, textOf } from "./read.ts";

/** The command that runs the tests of the project in `folder`, as far as its files show. */
export function suggestCheck(folder: string): string | undefined {
  const has = (...names: string[]) => names.find((name) => existsSync(join(folder, name)));
  const read = (name: string) => textOf(join(folder, name));
  const script: unknown = orNothing(() => JSON.parse(read("package.json").trim()).scripts.test);
  const manager = has("pnpm-lock.yaml")
    ? "pnpm"
    : has("yarn.lock")
      ? "yarn"
      : has("bun.lock", "bun.lockb")
        ? "bun run"
        : "npm";
  const build = has("build/CMakeCache.txt") ? "" : "cmake -B build && ";
  const candidates: [applies: unknown, command: string | undefined][] = [
    [typeof script === "string" && !script.includes("no test specified"), `${manager} test`],
    [has("Cargo.toml"), "cargo test"],
    [has("go.mod"), "go test ./..."],
    [has("pom.xml"), has("mvnw") ? "./mvnw test" : "mvn test"],
    [has("build.gradle", "build.gradle.kts"), has("gradlew") ? "./gradlew test" : "gradle test"],
    [has(".rspec", "spec/spec_helper.rb"), has("Gemfile") ? "bundle exec rspec" : "rspec"],
    [
      /enable_testing|include\(CTest/i.test(read("CMakeLists.txt")),
      `${build}cmake --build build && ctest --test-dir build`,
    ],
  ];
  const make = /^(test|check)\s*:/m.exec(read("Makefile"))?.[1];
  return candidates.find(([applies]) => applies)?.[1] ?? pythonCheck(folder) ?? (make && `make ${make}`);
}

function pythonCheck(folder: string): string | undefined {
  const testsIn = (name: string) =>
    (orNothing(() => readdirSync(join(folder, name))) ?? [])
      .filter((file) => /^(test.*|.*_test|conftest)\.py$/.test(file))
      .map((file) => join(name, file));
  const [first] = [".", "tests", "test"].flatMap(testsIn);
  const settings = ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"].map((name) => textOf(join(folder, name)));
  const namesPytest = settings.some((text) => text.includes("pytest"));
  if (!first && !namesPytest) return undefined;
  const environment = [".venv", "venv"].find((name) => existsSync(join(folder, name, "bin/python")));
  const python = environment ? `${environment}/bin/python` : "python3";
  if (namesPytest || !bytesOf(join(folder, first ?? ""))?.includes("unittest")) return `${python} -m pytest`;
  const place = first?.includes("/") ? first.split("/")[0] : undefined;
  return `${python} -m unittest${place && !existsSync(join(folder, place, "__init__.py")) ? ` discover -s ${place}` : ""}`;
}
