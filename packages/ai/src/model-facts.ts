import { isCatalogLoaded, listingAt, loadCatalog, makersListing } from "./catalog/lookup.ts";
import type { Listing } from "./catalog/rows.ts";
import { CLOSED_MAKERS, MAKERS } from "./catalog/services.ts";
import type { ModelInfo, ServedModel } from "./contract.ts";
import { FREE, type Price } from "./pricing.ts";
import { type Traits, traitsOf } from "./traits.ts";

type StatedFacts = Omit<ServedModel, "id" | "loaded">;

export interface FactSources {
  provider: string;
  wire: string;
  /** The catalog's name for the service, if it has one. */
  service?: string;
  /** `server`: a program that runs models on the user's machine. `address`: anything at a local address. */
  local?: "server" | "address";
  /** What the user has said, which beats all else. */
  user: StatedFacts;
  /** What the model's profile or provider package says. */
  assumed?: Pick<Traits, "contextWindow" | "images">;
}

/** What is known of one model: from its user, else its service, else its profile, else the catalog. */
export class ModelFacts {
  readonly #sources: FactSources;
  #served: ServedModel;
  #known?: { info: ModelInfo; traits: Traits; listed: boolean; catalogLoaded: boolean };

  constructor(sources: FactSources, served: ServedModel) {
    this.#sources = sources;
    this.#served = served;
  }

  get info(): ModelInfo {
    return this.#current().info;
  }

  get traits(): Traits {
    return this.#current().traits;
  }

  /** Whether asking the service could add anything. The makers' lists state no prices. */
  get worthAsking(): boolean {
    const { service, user } = this.#sources;
    return service ? !(MAKERS.includes(service) && this.info.contextWindow) : !user.contextWindow;
  }

  /** Loads the rest of the catalog, if this model could be there. */
  async complete(): Promise<void> {
    const { service } = this.#sources;
    if (service && !MAKERS.includes(service) && !this.#current().listed) await loadCatalog();
  }

  /** Takes in what the service has said of the model. */
  learn(served: ServedModel): void {
    this.#served = served;
    this.#known = undefined;
  }

  #current() {
    if (this.#known?.catalogLoaded === isCatalogLoaded()) return this.#known;
    const { provider, wire, local, user, assumed } = this.#sources;
    const served = this.#served;
    const listing = this.#listing();
    const family = traitsOf(served.id);
    const traits = { ...family, maxOutput: listing?.maxOutput ?? family.maxOutput };
    // Not every list tells of the step in a price.
    const stated = served.price && { longPrompt: listing?.price?.longPrompt, ...served.price };
    const price = user.price ?? stated ?? listing?.price ?? (local && FREE);
    const window = served.contextWindow ?? assumed?.contextWindow ?? listing?.contextWindow ?? family.contextWindow;
    const info = {
      provider,
      wire,
      model: served.id,
      contextWindow: user.contextWindow ?? windowAtBasePrice(window, price),
      images: user.images ?? served.images ?? assumed?.images ?? listing?.images ?? family.images ?? true,
      price,
    };
    this.#known = { info, traits, listed: listing !== undefined, catalogLoaded: isCatalogLoaded() };
    return this.#known;
  }

  #listing(): Listing | undefined {
    const { service, local } = this.#sources;
    const { id } = this.#served;
    if (service) return listingAt(service, id);
    // A bare local address that serves a maker's model is a gateway to it.
    return local === "server" ? undefined : makersListing(id, local ? MAKERS : CLOSED_MAKERS);
  }
}

/** One token more would raise the price of the whole request, so pi2 treats the window as ending there. */
export function windowAtBasePrice(window: number | undefined, price: Price | undefined): number | undefined {
  const step = price?.longPrompt?.above;
  return step ? Math.min(window ?? step, step) : window;
}
