// What the page at /chat adds to the component: the token from the link, and an address for each session and run.
import type { ChatElement } from "../src/index.ts";

const TOKEN_KEY = "pi2-token";

function addressOf({ screen, run, session }: ChatElement): string {
  if (screen) return run ? `#/runs/${encodeURIComponent(run)}` : "#/runs";
  return `#${new URLSearchParams(session ? { session } : {})}`;
}

function adopt(chat: ChatElement): void {
  /** The address has changed, and the chat is still on its way there. */
  let following = false;

  async function readAddress(): Promise<void> {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [runs, run] = /^#\/runs(?:\/([^&]*))?/.exec(location.hash) ?? [];
    const token = fields.get("token");
    if (token) sessionStorage.setItem(TOKEN_KEY, token);
    chat.token = sessionStorage.getItem(TOKEN_KEY) ?? chat.token;
    chat.session = fields.get("session") ?? chat.session;
    chat.screen = runs ? "runs" : null;
    chat.run = run ? new URLSearchParams(`run=${run}`).get("run") : null;
    following = true;
    await customElements.whenDefined("pi2-chat");
    await chat.updateComplete;
    // This also takes the token out of the address bar.
    history.replaceState(null, "", addressOf(chat));
    following = false;
    chat.focus();
  }

  function writeAddress(): void {
    if (!following && addressOf(chat) !== location.hash) history.pushState(null, "", addressOf(chat));
  }

  readAddress();
  addEventListener("hashchange", readAddress);
  chat.addEventListener("sessionchange", writeAddress);
  chat.addEventListener("screenchange", writeAddress);
  const { title } = document;
  chat.addEventListener("alertchange", (event) => {
    document.title = [(event as CustomEvent<string>).detail, title].filter(Boolean).join(" · ");
  });
  chat.addEventListener("tokenchange", () => sessionStorage.setItem(TOKEN_KEY, chat.token ?? ""));
}

const chat = document.querySelector<ChatElement>("pi2-chat");
if (chat) adopt(chat);
