export { channelHistory } from "./channel-history.ts";
export { MANIFEST } from "./slack/manifest.ts";
export { startSlack } from "./start.ts";
