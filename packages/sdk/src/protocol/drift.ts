// Compares two unions of events more strictly than assignment does, which overlooks a missing optional field.

type Tagged = { type: string };

/** Makes every field required, at any depth, and notes which were not. */
type Shape<Value> = Value extends readonly (infer Item)[]
  ? Shape<Item>[]
  : Value extends object
    ? string extends keyof Value
      ? Value
      : { [Key in keyof Value]-?: [optional: undefined extends Value[Key] ? true : false, Shape<Value[Key]>] }
    : Value;

type Named<Event, Name> = Event extends Tagged
  ? Name extends Event["type"]
    ? Shape<Omit<Event, "type">>
    : never
  : never;

type Same<A, B> = [A, B] extends [B, A] ? true : false;

/** The names of the events that only one of the two has, or that differ. */
export type Drifted<A extends Tagged, B extends Tagged> = {
  [Name in A["type"] | B["type"]]: Same<Named<A, Name>, Named<B, Name>> extends true ? never : Name;
}[A["type"] | B["type"]];

export type None<Names extends never> = Names;
