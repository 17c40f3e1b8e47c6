export { webFetchTool } from "./web-fetch-tool.ts";
