// Packs the libraries as they are now, for use before they are on npm. Usage: node scripts/pack-libraries.mjs FOLDER
import { resolve } from "node:path";
import { pack } from "./release/pack.mjs";
import { libraries } from "./release/packages.mjs";

const [folder, ...rest] = process.argv.slice(2);
if (!folder || folder.startsWith("-") || rest.length > 0) {
  console.error("Usage: node scripts/pack-libraries.mjs FOLDER");
  process.exit(2);
}
for (const { path } of pack(libraries(), resolve(folder))) console.log(path);
