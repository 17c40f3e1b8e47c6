import { h } from "./dom.ts";

/** What is shown in place of the chat while the server refuses it. */
export function tokenForm(wasWrong: boolean, submit: (token: string) => void): HTMLFormElement {
  const token = h("input", { type: "password", ariaLabel: "Token", required: true, autocomplete: "off" });
  const onsubmit = (event: SubmitEvent) => {
    event.preventDefault();
    submit(token.value.replace(/^.*#token=/, "").trim());
  };
  return h(
    "form",
    { className: "card gate", onsubmit },
    h("h2", "", wasWrong ? "That is not this server's token" : "This server needs its token"),
    h("p", "hint", "Open the link that pi2 serve printed, or paste that link or your PI_AGENT_TOKEN here."),
    h("div", "actions", token, h("button", "primary", "Connect")),
  );
}
