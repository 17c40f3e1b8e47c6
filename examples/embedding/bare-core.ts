// The loop with one tool, and nothing else of pi2. Usage: node dist/bare-core.js [URL of an OpenAI-compatible server]
import { Agent, defineTool, Type } from "@pi2/agent-core";
import { model } from "@pi2/ai";

const clock = defineTool({
  name: "clock",
  description: "The current date and time in a time zone.",
  parameters: Type.Object({ zone: Type.String({ description: "Such as Europe/Oslo" }) }),
  // A zone that does not exist throws, and the model reads why.
  execute: ({ zone }) => new Date().toLocaleString("en-GB", { timeZone: zone, timeZoneName: "long" }),
});

const agent = new Agent({ model: model("lmstudio", { baseUrl: process.argv[2] }), tools: [clock] });

for await (const event of agent.prompt("Is it too late to call Tokyo?")) {
  if (event.type === "tool_end") console.log(`[${event.name}] ${event.content}`);
  if (event.type === "delta" && event.kind === "text") process.stdout.write(event.text);
  if (event.type === "turn_complete") {
    console.log(event.reason ?? "");
    process.exitCode = event.outcome === "done" ? 0 : 1;
  }
}
