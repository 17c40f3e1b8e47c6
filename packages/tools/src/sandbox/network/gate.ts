// Judges each connection that leaves a sandbox.
import { lookup } from "node:dns/promises";
import { BlockList, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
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
  resolve?(host: string): Promise<string[]>;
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

const resolveName = async (host: string) => (await lookup(host, { all: true })).map(({ address }) => address);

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
    const literal = host.replace(/^\[|\]$/g, "");
    // `network(*)` is meant for the internet, and not for what listens on this machine or beside it.
    const mustBeNamed = isLocal || (isIP(literal) !== 0 && forbiddenAddress(literal) !== undefined);
    const isAdmitted =
      (isRegistry && (this.#options.packages || [...this.#holders].some(({ packages }) => packages))) ||
      this.#toolbox.allowed.admits("network", host, (spelled) => !mustBeNamed || spelled.toLowerCase() === host);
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
    if (isIP(literal)) return { addresses: [literal] };
    if (isLocal) return { addresses: ["127.0.0.1", "::1"] };
    const addresses = await (this.#options.resolve ?? resolveName)(host);
    const forbidden = isOwn ? undefined : addresses.map((address) => forbiddenAddress(address)).find(Boolean);
    return forbidden ? this.#refuse({ host, reason: `its name leads to ${forbidden}` }) : { addresses };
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

// Addresses that an allowed host name must not resolve to, since its owner can point it anywhere.

const RANGES = {
  "this machine": ["127.0.0.0/8", "0.0.0.0/8", "::1/128", "::/128"],
  "a link-local address": ["169.254.0.0/16", "fe80::/10"],
  "a multicast address": ["224.0.0.0/3", "ff00::/8"],
  "a cloud's metadata service": [
    "100.100.100.200/32",
    "168.63.129.16/32",
    "192.0.0.192/32",
    "fd00:ec2::/32",
    "fd20:ce::254/128",
  ],
};

const familyOf = (address: string) => (isIPv6(address) ? "ipv6" : "ipv4");

/** The IPv6 ranges that carry an IPv4 range: compatible, NAT64 and 6to4. BlockList knows the mapped form itself. */
function embedded(address: string, bits: number): [string, number][] {
  const hex = Buffer.from(address.split(".").map(Number)).toString("hex");
  return [
    [`::${address}`, 96 + bits],
    [`64:ff9b::${address}`, 96 + bits],
    [`2002:${hex.slice(0, 4)}:${hex.slice(4)}::`, 16 + bits],
  ];
}

function holds(ranges: string[], address: string): boolean {
  const list = new BlockList();
  for (const [start = "", bits] of ranges.map((range) => range.split("/"))) {
    list.addSubnet(start, Number(bits), familyOf(start));
    if (!isIPv6(start))
      for (const [inner, length] of embedded(start, Number(bits))) list.addSubnet(inner, length, "ipv6");
  }
  return list.check(address.replace(/%.*/, ""), familyOf(address));
}

const ownAddresses = () =>
  Object.values(orNothing(networkInterfaces) ?? {}).flatMap((all = []) => all.map(({ address }) => address));

/** What `address` is, if no name may lead there. Private ranges are not among those: mirrors live there. */
export function forbiddenAddress(address: string, own = ownAddresses()): string | undefined {
  const ownRanges = own.map((one) => `${one}/${isIPv6(one) ? 128 : 32}`);
  const named = Object.entries(RANGES).find(([, ranges]) => holds(ranges, address))?.[0];
  return named ?? (holds(ownRanges, address) ? "this machine" : undefined);
}

/** As a URL writes the host. */
const isLoopbackHost = (host: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(host);
