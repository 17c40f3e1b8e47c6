// For applications. A provider package is handed its own credential, and imports none of this.
export { Keyring, type KeyringOptions } from "./keyring.ts";
export { credentialFor, findKey, type KeyLookup, type KeySource } from "./lookup.ts";
