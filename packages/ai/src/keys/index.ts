// For applications. A provider package is handed its own credential, and imports none of this.
export { credentialFor, findKey, type KeyLookup, Keyring, type KeyringOptions, type KeySource } from "./keyring.ts";
