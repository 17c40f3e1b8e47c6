import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Learns from esbuild which packages end up in a bundle, and writes out their licences. */
export function bundledNotices() {
  const folders = new Set();
  return {
    plugin: {
      name: "notices",
      setup(build) {
        build.initialOptions.metafile = true;
        build.onEnd(({ metafile }) => {
          for (const { inputs } of Object.values(metafile?.outputs ?? {})) {
            for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
              const [folder] = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replace(/^[\w-]+:/, "")) ?? [];
              if (folder && bytesInOutput > 0) folders.add(resolve(build.initialOptions.absWorkingDir ?? "", folder));
            }
          }
        });
      },
    },

    write(file) {
      const notices = [...new Set([...folders].map(noticeOf))].sort();
      const heading = "This program includes code of the packages below, each under its own terms.";
      writeFileSync(file, [`${heading}\n`, ...notices].join(`\n${"=".repeat(80)}\n`));
    },
  };
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (!license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  const credit = `It has no licence file. Its author is ${author?.name ?? author ?? "not named"}.`;
  return `${name} ${version} (${license})\n\n${texts.join("\n\n") || credit}\n`;
}
