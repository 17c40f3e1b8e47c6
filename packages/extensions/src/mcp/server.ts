import { type Tool, type ToolContext, type ToolOutput, Type } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type JsonObject, untilAborted } from "@pi2/ai";
import type { Call, Connection } from "./connection.ts";
import type { LoginUser, ServerHost, ServerSpec } from "./contract.ts";
import { NeedsLogin, SessionExpired } from "./errors.ts";
import { toolName, toolPrefix } from "./names.ts";
import type { Access } from "./oauth/access.ts";
import { paramHeaders } from "./param-headers.ts";
import { boundedText, toolOutput } from "./result.ts";
import { adaptWithinLimits } from "./schema.ts";

/** Of a description or a server's instructions, which every request carries, and of the reason for a failure. */
const MAX_PROSE_CHARS = 4000;
/** A server that announces a change whenever it is listed would otherwise be listed without a pause. */
const FALSE_ALARM_MS = 1000;

export interface Health {
  name: string;
  state: "starting" | "ready" | "failed" | "needs-login";
  transport: ServerSpec["transport"];
  /** The revision that was agreed on. */
  protocol?: string;
  /** Whether pi2 has a token for it. Absent if it can have no sign-in. */
  signedIn?: boolean;
  /** What the names of its tools start with. */
  prefix: string;
  tools: string[];
  problem?: string;
}

/** A server and its tools, which stay on offer if it stops: the next call starts it again. */
export class Server {
  readonly spec: ServerSpec;
  /** By name, whatever order the server lists them in. */
  tools: Tool[] = [];
  instructions = "";
  /** While it starts or its tools are being listed. It never rejects. */
  busy?: Promise<void>;
  readonly #host: ServerHost;
  readonly #leftOut = new Set<string>();
  #state: "starting" | "ready" | "failed" = "starting";
  #needsLogin = false;
  /** Or why it can have no sign-in. */
  #access?: Access | string;
  #problem?: string;
  #connection?: Connection;
  #listIsStale = false;
  #listChanged = false;
  #closed = false;

  constructor(spec: ServerSpec, host: ServerHost) {
    this.spec = spec;
    this.#host = host;
    this.#work(() => this.#start());
  }

  get health(): Health {
    const { name, transport } = this.spec;
    return {
      name,
      state: this.#needsLogin && this.#state === "failed" ? "needs-login" : this.#state,
      transport: this.#connection?.transport ?? transport,
      protocol: this.#connection?.protocol,
      signedIn: typeof this.#access === "object" ? this.#access.signedIn : undefined,
      prefix: toolPrefix(name),
      tools: this.tools.map((tool) => tool.name),
      problem: this.#problem,
    };
  }

  /** Signs in, and then starts again, since the user may now see other tools. */
  async login(user: LoginUser): Promise<void> {
    const access = await this.#loadAccess();
    if (typeof access === "string") throw new Error(access);
    await untilAborted(Promise.resolve(this.busy), user.signal);
    if (this.#state === "failed" && !this.#needsLogin && !access.signedIn) throw new Error(this.#problem);
    await access.login(user).catch((error: unknown) => Promise.reject(new Error(this.#prose(messageOf(error)))));
    await this.busy;
    this.#work(() => this.#start());
    await this.busy;
  }

  /** The server's session ends first, while there is still a token to say so with. The next call starts another. */
  async logout(): ReturnType<Access["logout"]> {
    const access = await this.#loadAccess();
    if (typeof access === "string") return "absent";
    await this.busy;
    if (access.signedIn) {
      await this.#connection?.close();
      [this.#state, this.#needsLogin, this.#problem] = ["failed", true, "you have signed out"];
    }
    return access.logout();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#connection?.close();
  }

  kill(): void {
    this.#closed = true;
    this.#connection?.kill();
  }

  #work(work: () => Promise<void>): void {
    this.busy = work().finally(() => {
      this.busy = undefined;
      if (!this.#listIsStale || this.#state !== "ready") return;
      if (this.#listChanged) this.#onToolsChanged();
      else setTimeout(() => this.#onToolsChanged(), FALSE_ALARM_MS).unref();
    });
  }

  async #loadAccess(): Promise<Access | string> {
    const { spec } = this;
    if (spec.transport === "stdio") return "it is a program, which gets its secrets through env";
    const { Access } = await import("./oauth/access.ts");
    this.#access ??= Access.of(spec, this.#host);
    return this.#access;
  }

  async #start(): Promise<void> {
    this.#state = "starting";
    this.#needsLogin = false;
    this.#problem = undefined;
    try {
      // The SDK is large, and whoever made this server need not wait for it.
      const [{ Connection }, access] = await Promise.all([
        import("./connection.ts"),
        this.#loadAccess(),
        this.#connection?.close(),
      ]);
      if (this.#closed) throw new Error("it has been stopped");
      if (this.#host.codeHasChanged?.(this.spec)) throw new Error("its code has changed. Read that, then use /reload");
      const listeners = {
        onToolsChanged: () => this.#onToolsChanged(),
        onLost: (reason: string) => this.#state === "ready" && this.#fail("stopped", reason),
      };
      this.#connection = new Connection(
        this.spec,
        this.#host,
        listeners,
        typeof access === "object" ? access : undefined,
      );
      await this.#connection.open();
      this.instructions = this.#prose(this.#connection.instructions);
      await this.#list();
      this.#state = "ready";
    } catch (error) {
      await this.#connection?.close();
      this.#needsLogin = error instanceof NeedsLogin;
      this.#fail("did not start", messageOf(error));
    }
  }

  #fail(what: string, reason: string): void {
    this.#state = "failed";
    this.#problem = this.#prose(reason);
    this.#tell(`${what}: ${this.#problem}`);
  }

  #tell(what: string): void {
    if (!this.#closed) this.#host.notify(`The MCP server "${this.spec.name}" ${what}`);
  }

  #onToolsChanged(): void {
    this.#listIsStale = true;
    if (this.busy || this.#closed || this.#state === "failed") return;
    this.#work(() =>
      this.#list().catch((error) => this.#tell(`did not list its tools again: ${this.#prose(messageOf(error))}`)),
    );
  }

  async #list(): Promise<void> {
    this.#listIsStale = false;
    const tools = new Map<string, Tool>();
    for await (const page of this.#connection?.toolPages() ?? [])
      for (const tool of page.flatMap((each) => this.#toolFor(each) ?? [])) tools.set(tool.name, tool);
    const sorted = [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    this.#listChanged = JSON.stringify(sorted) !== JSON.stringify(this.tools);
    // Also if the model would see no change, since a tool's headers may have changed.
    this.tools = sorted;
    this.#host.changed();
  }

  /** It declares no effects, so they are unknown: a server's hints, such as `readOnlyHint`, are not trusted. */
  #toolFor({ name, title, description, inputSchema, execution }: JsonObject): Tool | undefined {
    if (typeof name !== "string" || (isJsonObject(execution) && execution.taskSupport === "required")) return undefined;
    const adapted = adaptWithinLimits(inputSchema);
    if (typeof adapted === "string") return this.#leaveOut(toolName(this.spec.name, name), adapted);
    const headers = this.#connection?.takesParamHeaders ? paramHeaders(inputSchema) : () => ({});
    if (typeof headers === "string") return this.#leaveOut(toolName(this.spec.name, name), headers);
    const { parameters, restore } = adapted;
    const cleaned = JSON.parse(JSON.stringify(parameters), (_, value) =>
      typeof value === "string" ? this.#prose(value) : value,
    );
    return {
      name: toolName(this.spec.name, name),
      description: this.#prose(description || title),
      parameters: { ...Type.Object({}), ...cleaned },
      execute: (given, context) => {
        const input = restore(given as JsonObject);
        return this.#execute({ name, input, headers: headers(input) }, context);
      },
    };
  }

  #leaveOut(tool: string, reason: string): undefined {
    if (!this.#leftOut.has(tool)) this.#tell(`has a tool that is left out, ${tool}: ${reason}.`);
    this.#leftOut.add(tool);
  }

  #prose(value: unknown): string {
    const text = typeof value === "string" ? this.#host.clean(value) : "";
    return (text.length > MAX_PROSE_CHARS ? `${text.slice(0, MAX_PROSE_CHARS)}…` : text).toWellFormed();
  }

  async #execute(call: Call, context: ToolContext): Promise<ToolOutput> {
    try {
      const result = await this.#call(call, context).catch(async (error: unknown) => {
        if (!(error instanceof SessionExpired)) throw error;
        this.#state = "failed";
        return this.#call(call, context);
      });
      return toolOutput(result, context.model, this.#host);
    } catch (error) {
      if (error instanceof NeedsLogin && typeof this.#access === "object") {
        await this.#access.remember(error);
        // Only the user can fix this, and they may never see the tool's result.
        this.#tell(`refused a call: ${error.message}`);
      }
      const text = `The call to the MCP server "${this.spec.name}" failed: ${messageOf(error)}`;
      return { content: boundedText(text, context.model, this.#host), isError: true };
    }
  }

  async #call(call: Call, context: ToolContext): Promise<JsonObject> {
    // A listing that the failure cut short has to end first.
    if (this.#state === "failed") await this.busy;
    if (this.#state === "failed" && !this.busy) this.#work(() => this.#start());
    if (this.#state === "starting" && this.busy) await untilAborted(this.busy, context.signal);
    if (this.#state !== "ready" || !this.#connection) throw new Error(this.#problem);
    return this.#connection.call(call, context);
  }
}
