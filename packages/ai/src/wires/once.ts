/** `convert`, run once for each object. The messages of a history stay the same objects from request to request. */
export function once<From extends object, Rest extends unknown[], To>(convert: (from: From, ...rest: Rest) => To) {
  const known = new WeakMap<From, To>();
  return (from: From, ...rest: Rest): To => {
    const to = known.get(from) ?? convert(from, ...rest);
    known.set(from, to);
    return to;
  };
}
