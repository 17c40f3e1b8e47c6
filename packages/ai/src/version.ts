/** The release, as in package.json. `npm run release` sets both. */
export const VERSION = "0.2.0";
