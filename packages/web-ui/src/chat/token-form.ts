import { html } from "lit";
import { ref } from "lit/directives/ref.js";

const focusSoon = (element?: Element) => queueMicrotask(() => (element as HTMLElement | undefined)?.focus());

/** What is shown in place of the chat while the server refuses it. */
export function tokenForm(wasWrong: boolean, connect: (token: string) => void): unknown {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const typed = String(new FormData(event.target as HTMLFormElement).get("token"));
    connect(typed.replace(/^.*#token=/, "").trim());
  }
  return html`<main class="locked">
    <form class="card gate" @submit=${submit}>
      <h1>${wasWrong ? "That is not this server's token" : "This server needs its token"}</h1>
      <p class="hint">Open the link that pi2 serve printed, or paste that link or your PI_AGENT_TOKEN here.</p>
      <div class="actions">
        <input name="token" type="password" aria-label="Token" autocomplete="off" required ${ref(focusSoon)}>
        <button class="primary">Connect</button>
      </div>
    </form>
  </main>`;
}
