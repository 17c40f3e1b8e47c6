// One loopback server that is a registry of npm, PyPI, Cargo, Go and Maven, each with one made-up package.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "#test-support";
import { loopbackServer } from "./as-user.ts";

const POM =
  "<project><modelVersion>4.0.0</modelVersion><groupId>made</groupId><artifactId>up</artifactId><version>1</version><packaging>pom</packaging></project>";
const GO = "made.test/up@v1.0.0";
const WHEEL = "madeup-1.0-py3-none-any.whl";

const SOURCES = {
  "src/package/package.json": JSON.stringify({
    name: "madeup",
    version: "1.0.0",
    bin: "index.js",
    scripts: { postinstall: "touch ran" },
  }),
  "src/package/index.js": "#!/usr/bin/env node\nconsole.log('from npm')",
  "src/madeup.py": "print('from pypi')",
  "src/madeup-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: madeup\nVersion: 1.0\n",
  "src/madeup-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  "src/madeup-1.0.dist-info/RECORD": "",
  "src/madeup-1.0.0/Cargo.toml": '[package]\nname = "madeup"\nversion = "1.0.0"\n',
  "src/madeup-1.0.0/src/lib.rs": 'pub const A: &str = "from cargo";',
  [`src/${GO}/go.mod`]: "module made.test/up\n",
  [`src/${GO}/up.go`]: 'package up\nconst A = "from go"\n',
  "pypi/madeup/index.html": `<a href="/${WHEEL}">${WHEEL}</a>`,
  "go/made.test/up/@v/v1.0.0.mod": "module made.test/up\n",
  "go/made.test/up/@v/v1.0.0.info": '{"Version":"v1.0.0"}',
  "go/made.test/up/@v/list": "v1.0.0\n",
  "maven/made/up/1/up-1.pom": POM,
  "cargo/ma/de/madeup": "",
  "npm/madeup": "",
};

export async function registry() {
  const root = scratch(SOURCES);
  const pack = `tar czf ../madeup-1.0.0.tgz package; tar czf ../madeup.crate madeup-1.0.0
    zip -qrD ../${WHEEL} madeup.py madeup-1.0.dist-info; zip -qrD ../go/made.test/up/@v/v1.0.0.zip made.test`;
  execFileSync("sh", ["-ec", pack], { cwd: join(root, "src") });
  const logins: unknown[] = [];
  const { url } = await loopbackServer((request, reply) => {
    if (request.headers.authorization) logins.push(request.headers.authorization);
    const path = join(
      root,
      decodeURIComponent(request.url)
        .replace(/^\/madeup\.crate.*/, "/madeup.crate")
        .replace(/\/$/, "/index.html"),
    );
    if (!existsSync(path) || !statSync(path).isFile()) return reply.writeHead(404).end();
    const type = path.endsWith(".html") ? "text/html" : "application/json";
    reply.writeHead(200, { "content-type": type, "content-length": statSync(path).size }).end(readFileSync(path));
  });

  const hash = (kind: string, name: string) =>
    createHash(kind)
      .update(readFileSync(join(root, name)))
      .digest("hex");
  const write = (name: string, value: object) => writeFileSync(join(root, name), JSON.stringify(value));
  const dist = { tarball: `${url}/madeup-1.0.0.tgz`, shasum: hash("sha1", "madeup-1.0.0.tgz") };
  const version = { ...JSON.parse(SOURCES["src/package/package.json"]), bin: { madeup: "index.js" }, dist };
  write("npm/madeup", { name: "madeup", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } });
  write("cargo/config.json", { dl: `${url}/madeup.crate` });
  write("cargo/ma/de/madeup", {
    name: "madeup",
    vers: "1.0.0",
    deps: [],
    features: {},
    cksum: hash("sha256", "madeup.crate"),
  });
  return { url, logins };
}
