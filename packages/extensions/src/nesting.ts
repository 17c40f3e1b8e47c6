/** For a workflow or a manifest. */
export const MAX_FILE_DEPTH = 32;
export const FILE_TOO_DEEP = `is nested more than ${MAX_FILE_DEPTH} levels deep`;
