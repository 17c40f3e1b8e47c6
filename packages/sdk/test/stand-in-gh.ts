/**
 * A `gh` for the folder `bin` of a home. It logs each call to ~/gh.jsonl, keeps one pull request in ~/pr.json, and
 * takes only the flags that the manual of gh 2.102 gives these commands. It fails the commands named in ~/gh-fails.
 */
export const GH = `#!${process.execPath}
const fs = require("node:fs");
const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const FLAGS = {
  "repo view": { json: text },
  "pr list": { repo: text, head: text, state: text, json: text },
  "pr create": { repo: text, head: text, base: text, title: text, "body-file": text, draft: flag },
  "pr edit": { "body-file": text },
  "pr ready": {},
  "auth login": { "with-token": flag },
  "auth setup-git": {},
  "issue comment": { "body-file": text },
};
const at = (name) => process.env.HOME + "/" + name;
const read = (name) => (fs.existsSync(at(name)) ? fs.readFileSync(at(name), "utf8") : "");
const command = process.argv.slice(2, 4).join(" ");
const { values, positionals } = require("node:util").parseArgs({ args: process.argv.slice(4), options: FLAGS[command], allowPositionals: true });
const file = values["body-file"];
const body = file && fs.readFileSync(file === "-" ? 0 : file, "utf8");
fs.appendFileSync(at("gh.jsonl"), JSON.stringify({ command, positionals, ...values, body }) + "\\n");
const open = JSON.parse(read("pr.json") || "[]");
if (read("gh-fails").includes(command) || (command === "pr create" && open.length > 0)) {
  console.error("HTTP 401: Bad credentials");
  process.exit(1);
}
const url = "https://github.example/shop/pull/7";
if (command === "pr list") console.log(JSON.stringify([{ url: url + "0", isDraft: true, isCrossRepository: true }, ...open]));
if (command === "pr create") console.log(url);
if (command === "pr create" || command === "pr ready")
  fs.writeFileSync(at("pr.json"), JSON.stringify([{ url, isDraft: Boolean(values.draft), isCrossRepository: false }]));
`;
