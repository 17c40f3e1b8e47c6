import { join } from "node:path";
import { expect, test } from "vitest";
import { needs } from "#test-support";
import { checkoutOf, expectOwnCode, fingerprint, project } from "./checkout-fixture.ts";

const manifest = (name, more = "") => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;
const library = (sum) => `fn add(a: i32, b: i32) -> i32 { ${sum} }\n#[test] fn adds() { assert_eq!(add(1, 2), 3); }`;
const CRATE = { ".gitignore": "target\nCargo.lock", "Cargo.toml": manifest("calc"), "src/lib.rs": library("a + b") };
const CARGO = "cargo test --offline --lib";

test("a crate gets its lock file, and the checkout's code is compiled", async (context) => {
  needs(context, "cargo");
  const original = project(CRATE);
  original.passes(CARGO);
  const provision = await expectOwnCode(original, `${CARGO} --locked`, ["src/lib.rs", library("a - b")]);
  expect(provision).toEqual({ env: {}, paths: ["Cargo.lock", "target"], leftOut: [] });
});

test("Cargo keeps compiled dependencies, but nothing compiled from an uncommitted edit", async (context) => {
  needs(context, "cargo");
  const dependency = project({ "Cargo.toml": manifest("util"), "src/lib.rs": "" });
  dependency.sh("touch -d yesterday src/lib.rs Cargo.toml");
  const dependencies = `[dependencies]\nutil = { path = "${dependency.root}" }`;
  const original = project({ ...CRATE, "Cargo.toml": manifest("calc", dependencies), "src/lib.rs": library("a - b") });
  original.write("src/lib.rs", library("a + b"));
  original.passes(CARGO);
  const { output } = (await checkoutOf(original, CARGO)).run(`${CARGO} 2>&1`);
  expect(output.match(/Compiling \w+|test result: \w+/g)).toEqual(["Compiling calc", "test result: FAILED"]);
});

test.for(["variable", "config"])("a target folder shared by a %s is not written", async (way, context) => {
  needs(context, "cargo");
  const original = project(CRATE);
  const shared = join(original.root, "../shared");
  if (way === "variable") original.env.CARGO_TARGET_DIR = shared;
  else original.passes(`mkdir ~/.cargo; printf '[build]\\ntarget-dir = "${shared}"' > ~/.cargo/config.toml`);
  original.passes(CARGO);
  const before = fingerprint(shared);
  (await checkoutOf(original, CARGO)).passes(CARGO);
  expect(fingerprint(shared)).toBe(before);
});

test("path dependencies that do not work in a checkout are named", async (context) => {
  needs(context, "cargo");
  const original = project(CRATE);
  const dependOn = (path) => {
    original.write(`${path}/Cargo.toml`.replace(original.root, "."), manifest("util"));
    original.write("Cargo.toml", manifest("calc", `[dependencies]\nutil = { path = "${path}" }`));
    original.sh("git add .; git commit -qm Depend");
    return checkoutOf(original, CARGO);
  };
  expect(await (await dependOn("../util")).whyFails()).toMatch(/needs \.\.\/util.* outside the repository/);
  expect(await (await dependOn(`${original.root}/util`)).whyNotOwn()).toMatch(/^Cargo.toml names the original/);
});

const CMAKE = "cmake --build build && ctest --test-dir build --no-tests=error";
const C_PROJECT = {
  ".gitignore": "build*",
  "main.c": '#include "three.h"\nint main(void) { return 1 + 2 != THREE; }',
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(calc C)
include(FetchContent)
FetchContent_Declare(Three GIT_REPOSITORY \${THREE} GIT_TAG main)
FetchContent_MakeAvailable(Three)
add_executable(calc main.c)
target_include_directories(calc PRIVATE \${three_SOURCE_DIR})
if(WITH_TESTS)
  enable_testing()
  add_test(NAME adds COMMAND calc)
endif()`,
};

test.for([
  ["Unix Makefiles", "make"],
  ["Ninja", "ninja"],
])("a CMake build with %s keeps its options and downloads", async ([generator, program], context) => {
  needs(context, "cmake", "cc", program);
  const [original, dependency] = [project(C_PROJECT), project({ "three.h": "#define THREE 3" })];
  original.passes(`cmake -G '${generator}' -B build -DWITH_TESTS=ON -DTHREE=${dependency.root} && ${CMAKE}`);
  original.sh("mkdir build-other; cp build/CMakeCache.txt build-other");
  dependency.sh("mv .git .gone");
  const { prepare } = await expectOwnCode(original, CMAKE, ["main.c", "int main(void) { return 1; }"]);
  expect(prepare).toEqual(["cmake -S ./ -B ./build"]);
});

test("a CMake build that is absent, or that compiles the original, is named", async (context) => {
  needs(context, "cmake", "make");
  const original = project({ "CMakeLists.txt": "project(calc NONE)" });
  const checkout = await checkoutOf(original, CMAKE);
  expect(await checkout.whyFails()).toContain('--setup "cmake -S . -B build"');
  original.passes("cmake -B ../elsewhere");
  expect(await checkout.whyNotOwn(`cmake --build ${join(original.root, "../elsewhere")}`)).toMatch(
    /compiles the original/,
  );
});
