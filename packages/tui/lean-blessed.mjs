/**
 * An esbuild plugin for whoever bundles this package. The canvas uses blessed's Screen alone, whose imports lead to
 * every widget, and from there to two packages that are not installed. This leaves those imports empty.
 */
export const leanBlessed = {
  name: "lean-blessed",
  setup(build) {
    build.onLoad({ filter: /blessed.lib.(program|unicode|widget|widgets.(log|element|box))\.js$/ }, () => ({
      contents: "module.exports = {};",
    }));
  },
};
