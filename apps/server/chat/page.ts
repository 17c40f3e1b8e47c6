// What the page at /chat adds to the component: the token from the link, and the session in the address.
import type { ChatElement } from "./chat-element.ts";

const TOKEN_KEY = "pi2-token";

function adopt(chat: ChatElement): void {
  const showSession = () => {
    const session = chat.getAttribute("session");
    history.replaceState(null, "", `#${new URLSearchParams(session ? { session } : {})}`);
  };
  function readAddress(): void {
    const address = new URLSearchParams(location.hash.slice(1));
    const [token, session] = [address.get("token"), address.get("session")];
    if (token) sessionStorage.setItem(TOKEN_KEY, token);
    const known = sessionStorage.getItem(TOKEN_KEY);
    if (known && known !== chat.token) chat.token = known;
    if (session) chat.setAttribute("session", session);
    // This also takes the token out of the address bar.
    showSession();
  }
  readAddress();
  addEventListener("hashchange", readAddress);
  chat.addEventListener("sessionchange", showSession);
  chat.addEventListener("tokenchange", () => sessionStorage.setItem(TOKEN_KEY, chat.token));
  customElements.whenDefined("pi2-chat").then(() => chat.focus());
}

const chat = document.querySelector<ChatElement>("pi2-chat");
if (chat) adopt(chat);
