export const isLoopback = ({ hostname }: URL) => /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** Whether traffic to this address is safe from being read or changed on the way. */
export const isSecure = (url: URL) => url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));
