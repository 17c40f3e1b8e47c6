export { sessionRetriever } from "./session-retriever.ts";
