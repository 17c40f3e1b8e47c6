// Which text counts as a secret: by the format of its file, by its name, and by its shape alone.
import { createHash, generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { fc } from "#test-support";
import { toolsIn, utf16be, utf16le } from "./harness.ts";

const random = (seed: string, length = 24) =>
  createHash("shake256", { outputLength: 300 }).update(seed).digest("base64").replace(/\W/g, "").slice(0, length);
const SECRET = random("secret");
const pem = () =>
  generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" }).toString();

/** The redactor of a workspace with these files and variables, once it has looked at them. */
async function redactorFor(files: Record<string, string | Buffer> = {}, env = {}) {
  const tools = toolsIn(files, { env });
  await tools.judged("read_file", { path: "." });
  return tools.box.redactor;
}

describe("a secret is found in", () => {
  test.each([
    ["prod.env", "export  DB_PASS='@' # ours"],
    ["prod.env", "A=1 DB_PASS=@ B=2"],
    ["prod.env", "# DB_PASS=@"],
    ["prod.env", "DB_PASS=`@`"],
    ["prod.env", 'NOTE="never closed\nDB_PASS=@\nB="2"'],
    ["prod.env", 'SIGNING_SECRET="first line here\n@"'],
    ["prod.env", 'CONFIG={"a":1,"b":2,"c":true,"d":[1],"password":"@"}'],
    ["prod.env", "CONNECTION=Server=db;User Id=sa;Password=@;Encrypt=true"],
    ["prod.env", "JDBC=jdbc:postgresql://db/shop?user=me&password=@"],
    ["prod.env", "A=1\rDB_PASS=@\rB=2"],
    [".envrc", `export DB_PASS=\${DB_PASS:-@}`],
    [".envrc", "set -gx DB_PASS @"],
    [".npmrc", "//npm.example.com:8080/:_password=@"],
    ["secrets.yml", "db:\n  password: >-\n    @\n"],
    ["secrets.yml", "db: {user: a, port: 1, host: b, pool: 2, password: @}"],
    ["secrets.yml", "tokens:\n  - one\n  - '@'\n"],
    ["secrets.yml", "env:\n- name: DB_PASS\n  value: @\n"],
    ["secrets.json", '{"a":1,"b":2,"c":null,"d":3,"e":{"f":{"g":{"passwords":["@"]}}}}'],
    ["secrets.toml", 'password = """\n@\n"""'],
    ["nuget.config", '<add key="ClearTextPassword" value="@" />'],
    ["nuget.config", "<server><id>a</id><password>@</password></server>"],
    ["wp-config.php", "define( 'DB_PASSWORD', '@' );"],
    [".netrc", 'machine a\nlogin b\npassword "@"'],
    ["deploy.token", "@\n"],
  ])("%s: %j", async (name, text) => {
    const value = "tr0ub4dor3x";
    const redactor = await redactorFor({ [name]: text.replace("@", value) });
    expect(redactor.redact(`It is ${value}.`)).toMatch(/^It is \[REDACTED:[^\]]+\]\.$/);
  });

  test.each([
    ["UTF-16", utf16le],
    ["big-endian UTF-16", utf16be],
    ["UTF-16 without a mark", (text: string) => Buffer.from(text, "utf16le")],
    ["a marked file with CRLF", (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ])("%s, by each tool", async (_, encode) => {
    const { judged } = toolsIn({ "prod.env": encode("DB_PASS=tr0ub4dor3x\nPORT=3000\n") });
    expect((await judged("bash", { command: "cat prod.env" })).text).toContain("DB_PASS=[REDACTED:DB_PASS]\nPORT=3000");
    expect((await judged("read_file", { path: "prod.env" })).text).not.toContain("tr0ub4dor");
    expect((await judged("grep", { pattern: "PASS" })).text).not.toContain("tr0ub4dor");
  });

  test.each([
    "{xK9!pq2z",
    "[xK9!pq2z",
    "<xK9!pq2z",
    "$xK9!pq2z",
    "#xK9!pq2z",
    "/k3Jd9Xq2/Lm8Zp4Vt7Rw1",
    "a\u00a0b c d e",
  ])("the odd password %j", async (value) => {
    expect((await redactorFor({ "prod.env": `DB_PASS=${value}\n` })).redact(value)).toBe("[REDACTED:DB_PASS]");
  });

  test("any password, however it is quoted", async () => {
    const tail = fc.string({ unit: fc.constantFrom(..."abXY019!@#%^&*()-_+=/.,:?~"), maxLength: 20 });
    const forms = [
      "P_PASSWORD=@",
      "export P_PASSWORD='@'",
      'password = "@"',
      '{"n":1,"password":"@"}',
      "password: '@'",
    ];
    await fc.assert(
      fc.asyncProperty(tail, fc.constantFrom(...forms), async (end, form) => {
        const line = form.replace("@", () => `k7Qw2Zr9${end}x`);
        const redactor = await redactorFor({ "prod.env": `PORT=3000\n${line}\n` });
        expect(redactor.redact(line)).toMatch(/password\W+\[REDACTED:[^\]]+\]\W*$/i);
      }),
    );
  });
});

test("a token in the place of a URL's user is masked", async () => {
  const redactor = await redactorFor({ ".git-credentials": `https://${SECRET}:x-oauth-basic@example.com\n` });
  expect(redactor.redact(SECRET)).toBe("[REDACTED:.git-credentials]");
});

test("a secret is masked when it is escaped, or cut short", async () => {
  const odd = 'p@ss"w0rd/9';
  const redactor = await redactorFor({}, { DB_PASSWORD: odd, API_KEY: `key_${SECRET}` });
  expect(redactor.redact(`${JSON.stringify(odd)} ${encodeURIComponent(odd)}`)).not.toContain("w0rd");
  expect(redactor.redact(`key_${SECRET.slice(0, 17)}…`)).toBe("[REDACTED:part of API_KEY]…");
});

describe("a part of a random secret", () => {
  const value = random("long", 48);
  const MASK = "[REDACTED:part of API_KEY]";

  test("is masked as cut, tail and fold print it", async () => {
    const { judged } = toolsIn({ "prod.env": `API_KEY=${value}\n` });
    const { text } = await judged("bash", {
      command: "cut -c20-40 prod.env; tail -c 17 prod.env; fold -w 20 prod.env",
    });
    expect(text).toBe([MASK, MASK, `API_KEY=${MASK}`, MASK, MASK].join("\n"));
  });

  test("is masked wherever it starts, and however the output arrives", async () => {
    const redactor = await redactorFor({}, { API_KEY: value });
    for (let from = 1; from + 20 <= value.length; from++) {
      const text = `${" ".repeat(from)}${value.slice(from, from + 20)}\n`;
      expect(redactor.redact(text).trim()).toBe(MASK);
      for (let cut = 0; cut < text.length; cut++) {
        const stream = redactor.stream();
        const shown = stream.push(text.slice(0, cut)) + stream.push(text.slice(cut)) + stream.end();
        expect(shown.trim()).toMatch(/^\w{0,3}\[REDACTED:part of API_KEY\]$/);
      }
    }
  });

  test("is neither found in a table of digits, nor awaited after a word of a passphrase", async () => {
    const env = {
      CRYPT_KEY: "0123456789abcdef".repeat(2),
      JWT_SECRET: "our-old-horse-keeps-this-secret-inside-its-stable",
    };
    const redactor = await redactorFor({}, env);
    expect(redactor.redact('digits = "0123456789abcdef"')).toBe('digits = "0123456789abcdef"');
    expect(redactor.stream().push("Name a horse")).toBe("Name a horse");
  });

  test("is written back as it was", async () => {
    const before = `a = "${value.slice(5, 25)}"\nn = 1\n`;
    const { judged, text } = toolsIn({ ".env": `API_KEY=${value}\n`, "a.py": before }, { mode: "auto" });
    expect((await judged("read_file", { path: "a.py" })).text).toContain(MASK);
    await judged("write_file", { path: "a.py", content: `a = "${MASK}"\nn = 2\n` });
    expect(text("a.py")).toBe(before.replace("n = 1", "n = 2"));
  });

  test("is not masked where it is public, a word or a date", async () => {
    const [account, claims] = [random("account", 16), `eyJ${random("header", 30)}.eyJ${random("claims", 40)}`];
    const redactor = await redactorFor(
      {},
      {
        PAY_SECRET: `sk_live_${account}${random("sk")}`,
        SERVICE_TOKEN: `${claims}.${random("signature", 43)}`,
        SAS_TOKEN: `se=2031-01-01T00:00:00Z&sig=${random("sas", 43)}`,
        APP_SECRET: `${random("app")}-production-database-0123456789abcdef`,
      },
    );
    const text = `pk_live_${account}${random("pk")} ${claims} 2031-01-01T00:00:00Z production-database 0123456789abcdef`;
    expect(redactor.redact(text)).toBe(text);
    expect(redactor.redact(random("signature", 43))).toBe("[REDACTED:part of SERVICE_TOKEN]");
  });

  const WEB_TOKEN = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJzaG9wIiwicm9sZSI6ImFkbWluIn0";
  test.each([
    "$argon2id$v=19$m=65536,t=3,p=4$",
    "admin:$$argon2id$$v=19$$m=65536,t=3,p=4$$",
    "$scrypt$ln=16,r=8,p=1$",
    "$6$rounds=656000$",
    "{bcrypt}$2a$10$",
    "pbkdf2_sha256$600000$",
    "pbkdf2:sha256:600000$",
    `sk.${WEB_TOKEN}.`,
    `token=${WEB_TOKEN}.`,
    "sv=2022-11-02&ss=bfqt&srt=sco&sp=rwdlacupiytfx&sig=",
  ])("is masked after %s, which others of its kind begin with too", async (start) => {
    const redactor = await redactorFor({}, { API_KEY: start + value });
    const other = start + random("other", 48);
    expect(redactor.redact(other)).toBe(other);
    expect([start + value.slice(0, 14), value.slice(-20)].map((part) => redactor.redact(part))).toEqual([MASK, MASK]);
  });

  test.each(["$k3j9x7q2m8w4z6r1$Tp5!vB8n", "Qw.$8f3k2m9x$Lp0Zr7Tn4Vb"])(
    "is masked at the start of %s, which only resembles a hash",
    async (password) => {
      const redactor = await redactorFor({}, { API_KEY: password });
      expect(redactor.redact(password.slice(0, 20))).toBe(MASK);
    },
  );

  test("is not looked for in a web token without a signature", async () => {
    const redactor = await redactorFor({}, { API_KEY: WEB_TOKEN });
    expect(redactor.redact(WEB_TOKEN.slice(0, -8))).toBe(WEB_TOKEN.slice(0, -8));
  });
});

test("a short password is masked beside its name and where a command asks for it, but not as a word", async () => {
  const { judged, box } = toolsIn({}, { env: { PATH: process.env.PATH, DB_PASSWORD: "sunflower" } });
  expect((await judged("bash", { command: 'echo "is $DB_PASSWORD"' })).text).toBe("is [REDACTED:DB_PASSWORD]");
  expect((await judged("bash", { command: "echo a sunflower" })).text).toBe("a sunflower");
  for (const text of ['DB_PASSWORD="sunflower"', "{'DB_PASSWORD': 'sunflower'}", "DB_PASSWORD: sunflower\n"])
    expect(box.redactor.redact(text)).not.toContain("sunflower");
  expect(box.redactor.redact("DB_PASSWORD: sunflowerOf(user)")).not.toContain("REDACTED");
});

test("ordinary settings, and what sources and lock files hold, stay as they are", async () => {
  const commit = createHash("sha1").update("a").digest("hex");
  const settings = `POSTGRES_PASSWORD=postgres
DATABASE_URL=postgres://shop:password@localhost/shop
SECRET_KEY=changethis
JWT_SECRET=my-super-secret-key
ACCESS_TOKEN_EXPIRE_MINUTES=11520
AUTH_STRATEGY=client_credentials
COOKIE_DOMAIN=app2.example.com
SORT_KEY=created_at
SPACED_KEY = parsed
SSL_KEY=certs/server.key
GIT_SHA=${commit}
TENANT_ID=7d3f1c52-9b0e-4a7c-8e21-5f6a4b3c2d19
NEXT_PUBLIC_MAPS_KEY=${random("public")}
SESSION_SECRET=shop-local-7
`;
  const sources = `resolved "https://registry.example.com/a/-/a-1.0.0.tgz#${commit}"
integrity sha512-${random("lock", 86)}==
const npm_config_registry_for_the_scoped_packages = hf_hub_download_with_a_rather_long_name("sk-learn-classifier-pipeline");
AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE GITHUB_TOKEN=ghp_${"x".repeat(36)} ghp_${"0123456789".repeat(4)}
https://user:my-password-2024@example.com mysql://root:\${MYSQL_PASSWORD}@db
eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${random("jwt", 43)}
if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parseTheEncodedKeyAndThrowIfItIsNotValidAtAll(pem);
-----BEGIN CERTIFICATE-----\n${random("certificate", 64)}\n-----END CERTIFICATE-----
`;
  const redactor = await redactorFor({ ".env": settings, ".env.example": "SESSION_SECRET=shop-local-7\n" });
  expect(redactor.redact(settings + sources)).toBe(settings + sources);
});

describe("what no file holds", () => {
  const tokens = [
    `ghp_${random("a", 36)}`,
    `sk-ant-api03-${random("b", 95)}`,
    `AKIA${random("c", 16).toUpperCase()}`,
    `sk_live_${random("d")}`,
    `xoxb-5120-${random("e", 32)}`,
    `SG.${random("f", 22)}.${random("g", 43)}`,
  ];
  const key = pem();
  const keyLines = key.split("\n").slice(1, -2);
  const url = `postgres://me:${SECRET}@db`;

  test("is masked by its shape", async () => {
    const redactor = await redactorFor();
    const numbered = key.replace(/^(?=.)/gm, "deploy/keys/main:12:");
    const shown = redactor.redact(
      [...tokens, JSON.stringify(tokens.join("\n")), url, key, JSON.stringify(key), numbered].join(" "),
    );
    expect([...tokens, SECRET, ...keyLines].filter((secret) => shown.includes(secret))).toEqual([]);
    expect(shown).toMatch(/\ndeploy\/keys\/main:12:\[REDACTED:private key #\w+\]\n/);
  });

  test("is masked wherever a stream is cut", async () => {
    const known = random("known", 30);
    const redactor = await redactorFor({}, { API_KEY: known, PIN: "4821" });
    const secrets = [...tokens, url, key, JSON.stringify(key), known, known.slice(0, 20), "PIN=4821"];
    const texts = fc.array(fc.constantFrom(...secrets, "word", "https://a.example", "-----", "gh"), { maxLength: 6 });
    fc.assert(
      fc.property(texts, fc.integer({ min: 1, max: 90 }), (parts, size) => {
        const [text, stream] = [parts.join(" "), redactor.stream()];
        let shown = "";
        for (let at = 0; at < text.length; at += size) shown += stream.push(text.slice(at, at + size));
        expect(shown + stream.end()).toBe(redactor.redact(text));
      }),
      { numRuns: 300 },
    );
  });

  test("can still be edited around and rewritten, but its mask goes to no other file", async () => {
    const source = `const tokens = ["${tokens[0]}", "${tokens[3]}"];\nconst key = \`${key}\`;\n`;
    const { judged, text, box } = toolsIn({ "a.test.js": source });
    await judged("read_file", { path: "a.test.js" });
    const content = `// Fixtures.\n${box.redactor.redact(source)}`;
    expect(content).not.toContain(tokens[0]);
    await judged("write_file", { path: "a.test.js", content });
    expect(text("a.test.js")).toBe(`// Fixtures.\n${source}`);
    expect((await judged("write_file", { path: "b.js", content })).text).toContain("Nothing was written");
  });

  test("is not hidden from the model that made it up", async () => {
    const { judged } = toolsIn();
    await judged("write_file", { path: "a.js", content: `"${tokens[0]}"` });
    expect((await judged("read_file", { path: "a.js" })).text).toContain(tokens[0]);
  });
});

test("a secret is masked in base64 and hex, wherever it starts and wherever a line ends", async () => {
  const redactor = await redactorFor({}, { API_KEY: SECRET });
  const forms = [
    ["base64", 76],
    ["base64", 64],
    ["base64url", 1000],
    ["hex", 60],
  ] as const;
  for (const [form, width] of forms) {
    for (let lead = 0; lead < 60; lead++) {
      const encoded = Buffer.from(`${"#".repeat(lead)}${SECRET} and more`).toString(form);
      const shown = redactor.redact(`${encoded.replace(RegExp(`.{${width}}`, "g"), "$&\n")}\n`);
      const [before, mask, after] = shown.replaceAll("\n", "").split(/(\[.*\])/);
      expect(mask).toMatch(/^\[REDACTED:API_KEY in (base64|hex)( \d)?\]$/);
      expect(encoded.length - before.length - after.length).toBeGreaterThanOrEqual(form === "hex" ? 48 : 31);
    }
  }
});

describe("in a config file", () => {
  const value = "tr0ub4dor3x";
  const encoded = Buffer.from(value).toString("base64");

  test("a password is masked, by each tool", async () => {
    const files = {
      "docker-compose.yml": "services:\r\n  db:\r\n    environment:\r\n      POSTGRES_PASSWORD: @\r\n",
      "compose.prod.yaml": 'environment:\n  - "DB_PASSWORD=@"\n',
      "stack.yml": `environment:\n  A: \${DB_PASSWORD:-@}\n`,
      "vpn.yml": "environment:\n  - IPSEC_PSK=@\n",
      "cache.yml": "command: redis-server --requirepass @\n",
      "app.yml": "url: postgres://shop:@@db/shop\n",
      "deployment.yaml": "env:\n  - name: DB_PASSWORD\n    value: '@'\n",
      "all.yaml": "kind: Service\n---\nkind: Secret\nstringData:\n  token: @\n",
      "application.properties": "spring.datasource.password=@\n",
      "appsettings.json": '{ "Default": "Server=db;User Id=sa;Password=@;Encrypt=true" }',
      "main.tf": 'resource "db" "a" {\n  password = "@"\n}\n',
      Dockerfile: "ENV API_TOKEN=@\n",
    };
    const passwordIn = (name: string) => `${random(name, 8)}7x${value}`;
    const filled = Object.entries(files).map(([name, text]) => [`ops/${name}`, text.replace("@", passwordIn(name))]);
    const open = () => toolsIn(Object.fromEntries(filled));
    const { judged } = open();
    const results = [
      await open().judged("bash", { command: "grep -rh tr0ub ." }),
      await open().judged("grep", { pattern: "tr0ub" }),
    ];
    for (const [path] of filled) results.push(await judged("read_file", { path }));
    const text = results.map(({ text }) => text).join("\n");
    expect(text).not.toContain(value);
    expect(text.match(/\[REDACTED:/g)).toHaveLength(filled.length * 3);
  });

  test("so is a Kubernetes Secret, also once it is decoded, and the file can be rewritten", async () => {
    const manifest = `kind: Secret\nmetadata:\n  name: db\ndata:\n  username: c2hvcA==\n  password: ${encoded}\n`;
    const { judged, text, box } = toolsIn({ "db.yaml": manifest });
    expect((await judged("read_file", { path: "db.yaml" })).text).toMatch(/c2hvcA==\n.*password: \[REDACTED:[^\]]+\]$/);
    expect(box.redactor.redact(value)).not.toContain(value);
    await judged("write_file", { path: "db.yaml", content: `# Ours.\n${box.redactor.redact(manifest)}` });
    expect(text("db.yaml")).toBe(`# Ours.\n${manifest}`);
  });

  test("translations, references, templates and defaults stay as they are", async () => {
    const text = `password: Mot de passe oublié
current_password: Passwort
reset_password: Wachtwoord2go
new_password: "Contraseña:"
existingSecret: shop-db-credentials-v2
secret: shop-tls-2024
secretName: shop-x7k2p9q4
token: \${{ secrets.GITHUB_TOKEN }}
adminPassword: "{{ .Values.password }}"
db_password: var.db_password2
DB_PASSWORD: \${DB_PASSWORD:?must be set}
DB_PASSWORD_FILE: /run/secrets/db
proxy_pass: backend1:8080
CACHE_KEY: deps-linux-2024-v12
key: node-role.kubernetes.io/worker1
MYSQL_ROOT_PASSWORD: password2
MYSQL_PASSWORD: wordpress
command: start
image: wordpress
`;
    expect((await redactorFor({ "compose.yml": text })).redact(text)).toBe(text);
  });
});

test("a password is found in a secret file of over 1 MB", async () => {
  const state = `${'  "id": "i-0a1b2c3d",\n'.repeat(60_000)}  "master_password": "tr0ub4dor3x",\n`;
  expect((await redactorFor({ "a.tfstate": state })).redact("tr0ub4dor3x")).toBe("[REDACTED:master_password]");
});
