import { delimiter } from "node:path";

/** Takes out what `npm start` put into the environment, so that the agent's commands get the user's own. */
export function restoreUserEnvironment(env) {
  if (!env.npm_lifecycle_event) return;
  // npm puts a node_modules/.bin for each folder above us on the path, then a folder of its own.
  const path = (env.PATH ?? "").split(delimiter);
  env.PATH = path.slice(path.findIndex((folder) => folder.endsWith("node-gyp-bin")) + 1).join(delimiter);
  for (const name of Object.keys(env)) {
    // How to reach a registry is the one thing that users set under these names themselves.
    if (name.startsWith("npm_") && !/^npm_config_(registry|(https_)?proxy|cafile)$/.test(name)) delete env[name];
  }
  for (const name of ["INIT_CWD", "NODE", "COLOR"]) delete env[name];
  if (env.EDITOR === "vi") delete env.EDITOR;
  env.PWD = process.cwd();
}
