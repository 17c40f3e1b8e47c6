// Judges each connection that leaves a sandbox.
import { quote } from "@pi2/agent-core/internal";
import { addressesOf, isLoopbackHost, mustBeNamed, type Resolver } from "@pi2/ai/internal/addresses";
import { proxyFor } from "@pi2/ai/internal/proxy";
import type { ToolboxContext } from "../../context.ts";
import { portOf, type Route } from "./proxy.ts";
import { DECLINED, describeRefusal, type HostAnswer, type RefusedHost } from "./refusal.ts";
import { addressOf, isWellKnown, ownRegistries } from "./registries.ts";

/** A command's network permissions, valid while it runs. A connection does not show which command made it. */
export interface NetworkPermit {
  packages?: boolean;
  ask?(host: string, isRegistry: boolean, signal: AbortSignal): Promise<HostAnswer>;
}

interface GateOptions {
  /** Whether the registries are open to every command. */
  packages: boolean;
  resolve?: Resolver;
}

interface ActivePermit extends NetworkPermit {
  ended: AbortSignal;
  answers: Map<string, Promise<HostAnswer>>;
}

type GateContext = Pick<ToolboxContext, "env" | "home" | "workspace" | "allowed" | "denied">;

/** A program that tries host after host must not flood the user with questions, or the model with notes. */
const MAX_QUESTIONS = 5;
const MAX_REFUSALS = 10;
const HOST = /^([\w-]{1,63}(\.[\w-]{1,63}){0,20}|\[[\da-f:]+\])$/;
const REGISTRIES = "";

export class Gate {
  /** Of the user's own settings. */
  readonly registries: ReadonlySet<string>;
  readonly #toolbox: GateContext;
  readonly #options: GateOptions;
  readonly #holders = new Set<ActivePermit>();
  readonly #refused = new Map<string, RefusedHost>();
  /** The user said no to these, and is not asked again. */
  readonly #declined = new Map<string, HostAnswer>();

  constructor(toolbox: GateContext, options: GateOptions) {
    this.#toolbox = toolbox;
    this.#options = options;
    this.registries = ownRegistries(toolbox);
  }

  /** Adds a command's permissions. Returns the function that removes them. */
  admit(permit: NetworkPermit): () => void {
    const end = new AbortController();
    const holder: ActivePermit = { ...permit, ended: end.signal, answers: new Map() };
    this.#holders.add(holder);
    return () => {
      this.#holders.delete(holder);
      if (holder.answers.size > 0) end.abort();
    };
  }

  /** What has been refused since the last call. */
  takeRefused(): RefusedHost[] {
    const refused = [...this.#refused.values()];
    this.#refused.clear();
    return refused;
  }

  async route(target: URL): Promise<Route> {
    const host = target.hostname.replace(/\.$/, "");
    if (!HOST.test(host)) return { refusal: "That is no host name." };
    const deniedBy = this.#toolbox.denied.text("network", host);
    if (deniedBy) return this.#refuse({ host, reason: `the deny rule ${deniedBy} forbids it` });

    const isLocal = isLoopbackHost(host);
    const isOwn = this.registries.has(addressOf(target)) || (isLocal && this.loopbackPorts.includes(portOf(target)));
    const isRegistry = isOwn || isWellKnown(target);
    const isAdmitted =
      (isRegistry && (this.#options.packages || [...this.#holders].some(({ packages }) => packages))) ||
      this.#toolbox.allowed.admitsHost(host, mustBeNamed(host));
    const answer = isAdmitted || (await this.#ask(host, isRegistry));
    if (answer === "withdrawn") return { refusal: "The command has ended." };
    if (answer === false) return this.#refuse({ host, reason: DECLINED });
    if (typeof answer === "object") return this.#refuse({ host, reason: `${DECLINED}: ${answer.reason}` });
    if (!answer) {
      const remedy = isRegistry ? "--sandbox-network packages" : `--allow ${quote(`network(${host})`)}`;
      return this.#refuse({ host, reason: `no rule network(${host}) admits it`, remedy });
    }

    const upstream = proxyFor(target, this.#toolbox.env);
    if (upstream) return { upstream };
    const { addresses, forbidden } = await addressesOf(host, this.#options.resolve);
    return forbidden && !isOwn ? this.#refuse({ host, reason: `its name leads to ${forbidden}` }) : { addresses };
  }

  /** Where the user's own registries listen on this machine. */
  get loopbackPorts(): number[] {
    const urls = [...this.registries].map((address) => new URL(`http://${address}`));
    return urls.filter(({ hostname }) => isLoopbackHost(hostname)).map(portOf);
  }

  /** One answer holds for the rest of the command, and one about a registry for all registries. */
  async #ask(host: string, isRegistry: boolean): Promise<HostAnswer | "withdrawn"> {
    const key = isRegistry ? REGISTRIES : host;
    if (this.#declined.has(key)) return this.#declined.get(key);
    const holder = [...this.#holders].findLast(({ ask }) => ask);
    if (holder?.ask && !holder.answers.has(key) && holder.answers.size < MAX_QUESTIONS) {
      const answer = holder.ask(host, isRegistry, holder.ended).catch(() => undefined);
      holder.answers.set(key, answer);
      // The command may give up before the answer comes, and its result must still name the host.
      this.#refuse({ host, reason: "the command ended before the user answered" });
      await answer;
      if (!holder.ended.aborted) this.#refused.delete(host);
    }
    const answer = await holder?.answers.get(key);
    if (holder?.ended.aborted) return "withdrawn";
    // An install that the user has refused once may well be wanted later.
    if (answer !== true && answer !== undefined && !isRegistry) this.#declined.set(key, answer);
    return answer;
  }

  #refuse(refused: RefusedHost): Route {
    if (this.#refused.size < MAX_REFUSALS) this.#refused.set(refused.host, refused);
    return { refusal: describeRefusal(refused) };
  }
}
