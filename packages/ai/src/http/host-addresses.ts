// Addresses that an allowed host name must not resolve to, since its owner can point it anywhere.
import { lookup } from "node:dns/promises";
import { BlockList, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { orNothing } from "../files.ts";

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
export const isLoopbackHost = (host: string) => /^(([\w-]+\.)*localhost|127(\.\d+){3}|\[::1\])$/.test(host);

/** The address that a URL's host spells out, if it is no name. */
function literalAddress(host: string): string | undefined {
  const address = host.replace(/^\[|\]$/g, "");
  return isIP(address) ? address : undefined;
}

/** `network(*)` is meant for the internet, and not for what listens on this machine or beside it. */
export function mustBeNamed(host: string): boolean {
  const address = literalAddress(host);
  return isLoopbackHost(host) || (address !== undefined && forbiddenAddress(address) !== undefined);
}

export type Resolver = (host: string) => Promise<string[]>;

const resolveName: Resolver = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

/** Where to connect to. It is `forbidden` if a name leads to such an address without saying so. */
export async function addressesOf(
  host: string,
  resolve = resolveName,
): Promise<{ addresses: string[]; forbidden?: string }> {
  const literal = literalAddress(host);
  if (literal) return { addresses: [literal] };
  if (isLoopbackHost(host)) return { addresses: ["127.0.0.1", "::1"] };
  const addresses = await resolve(host);
  return { addresses, forbidden: addresses.map((address) => forbiddenAddress(address)).find(Boolean) };
}
