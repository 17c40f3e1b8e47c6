import type { Price } from "../pricing.ts";
import { ADDITIONS } from "./additions.ts";
import { COMMON } from "./common.ts";
import { findRow, idOf, type Listing, readRow, rowsOf } from "./rows.ts";
import { MAKERS } from "./services.ts";

let rest: Record<string, string> | undefined;

/** Until this is called, the catalog has only the makers' own models and each profile's default. */
export async function loadCatalog(): Promise<void> {
  rest ??= (await import("./rest.ts")).REST;
}

export const isCatalogLoaded = () => rest !== undefined;

export const isInCatalog = (service: string) => Object.hasOwn(COMMON, service);

function rowsAt(service: string, now = Date.now()): string[] {
  const added = ADDITIONS.filter((one) => one.service === service && !(now >= Date.parse(one.until ?? "")));
  return [...added.map(({ row }) => row), ...rowsOf(COMMON[service]), ...rowsOf(rest?.[service])];
}

export function modelsAt(service: string): string[] {
  return [...new Set(rowsAt(service).map(idOf))].sort();
}

export function listingAt(service: string, model: string, now?: number): Listing | undefined {
  // Bedrock also takes a model's ARN, and Google its resource name.
  const row = findRow(rowsAt(service, now), model.replace(/^(arn:.*|models)\//, ""));
  return row === undefined ? undefined : readRow(row);
}

/** What the model's own maker offers. Gateways put the maker first: "anthropic/claude-opus-5.5". */
export function makersListing(model: string, makers = MAKERS, now?: number): Listing | undefined {
  const id = model.replace(/^.*(\/|anthropic\.)/i, "");
  return makers.map((maker) => listingAt(maker, id, now)).find(Boolean);
}

/** The price of a model at its own maker, if we know it. Other services may charge more or less. */
export function listPrice(model: string, now = Date.now()): Price | undefined {
  return makersListing(model, MAKERS, now)?.price;
}
