import MiniSearch from "minisearch";
import { fold, isPrefix, testFor, tokensOf } from "./terms.ts";

/** A piece of the message `id` in the session at `path`. */
export interface Hit {
  path: string;
  id: string;
  time: string;
  text: string;
}

interface Candidate extends Hit {
  folded: string;
  /** A bit for each term that it has. */
  terms: number;
}

const KEPT = 500;

/**
 * Indexing every session would take minutes and gigabytes. So this keeps only the pieces that have the rarest of the
 * terms, and the search library ranks those.
 */
export class Shortlist {
  readonly #terms: { term: string; isIn(folded: string): boolean; pieces: number }[];
  #candidates: Candidate[] = [];
  #seen = 0;

  constructor(terms: readonly string[]) {
    this.#terms = terms.map((term) => ({ term, isIn: testFor(term), pieces: 0 }));
  }

  offer(hit: Hit): void {
    const folded = fold(hit.text);
    let terms = 0;
    for (const [bit, term] of this.#terms.entries()) {
      if (!term.isIn(folded)) continue;
      terms |= 1 << bit;
      term.pieces++;
    }
    this.#seen++;
    if (terms !== 0 && this.#candidates.push({ ...hit, folded, terms }) >= 2 * KEPT) this.#prune();
  }

  /** The best first, and of equals the latest. */
  ranked(): Hit[] {
    this.#prune();
    const candidates = this.#candidates;
    const index = new MiniSearch({ fields: ["folded"], tokenize: tokensOf });
    index.addAll(candidates.map(({ folded }, id) => ({ id, folded })));
    const query = this.#terms.map(({ term }) => term).join(" ");
    return index
      .search(query, { tokenize: (terms) => terms.split(" "), prefix: isPrefix, weights: { prefix: 0.8, fuzzy: 0 } })
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .flatMap(({ id }) => candidates[id] ?? []);
  }

  #prune(): void {
    const rarities = this.#terms.map(({ pieces }) => Math.log(1 + this.#seen / (1 + pieces)));
    const weigh = ({ terms }: Candidate) =>
      rarities.reduce((sum, rarity, bit) => sum + ((terms >> bit) & 1) * rarity, 0);
    this.#candidates = this.#candidates
      .map((candidate) => ({ candidate, weight: weigh(candidate) }))
      .sort((a, b) => b.weight - a.weight || latestFirst(a.candidate, b.candidate))
      .slice(0, KEPT)
      .map(({ candidate }) => candidate);
  }
}

const latestFirst = (a: Hit, b: Hit) => Number(a.time < b.time) - Number(a.time > b.time);
