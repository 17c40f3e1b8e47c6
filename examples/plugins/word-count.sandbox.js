// @ts-check
// A sandboxed plugin: it can reach only what word-count.sandbox.json declares, once you have granted that.

/**
 * @param {{ save?: boolean }} input
 * @param {import("@pi2/sdk").Sandbox} sandbox
 */
export async function word_count({ save }, sandbox) {
  const rows = ["| Page | Words |", "| --- | --- |"];
  for (const name of await sandbox.readFolder("docs")) {
    const text = await sandbox.readFile(`docs/${name}`);
    rows.push(`| ${name} | ${text.match(/\S+/g)?.length ?? 0} |`);
  }
  const table = `${rows.join("\n")}\n`;
  if (save) await sandbox.writeFile("reports/words.md", table);
  return table;
}
