export const isLoopback = ({ hostname }: URL) => /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** Nobody on the way can read or change what is sent there. */
export const isSecure = (url: URL) => url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));
