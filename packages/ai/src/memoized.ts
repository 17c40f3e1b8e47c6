/** `convert`, run once for each object. Messages and tools stay the same objects from request to request. */
export function memoized<From extends object, Rest extends unknown[], To>(convert: (from: From, ...rest: Rest) => To) {
  const known = new WeakMap<From, To>();
  return (from: From, ...rest: Rest): To => {
    const old = known.get(from);
    if (old !== undefined) return old;
    const to = convert(from, ...rest);
    known.set(from, to);
    return to;
  };
}
