// Two of the parts by themselves. With a bundler, import the same names from "@pi2/web-ui".
import { HttpClient, html } from "./chat.js";

const SESSION = "questions";
const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
const client = new HttpClient({ url: new URL("..", location.href).href, token });
const messages = document.querySelector("pi2-messages");
const composer = document.querySelector("pi2-composer");
const showError = ({ message }) => messages.show({ type: "error", message, recoverable: true });

messages.renderers = {
  read_file: ({ input, result }) => html`<em>${result ? "Read" : "Reading"} ${input.path}</em>`,
};

composer.addEventListener("send", ({ detail: draft }) => {
  // This page has no way to approve anything, so the session must never ask.
  client
    .execute(SESSION, { type: "set_mode", mode: "read-only" })
    .then(() => client.send(SESSION, { type: "steer", text: draft.text, attachments: draft.attachments }))
    .catch((error) => {
      composer.draft = draft;
      showError(error);
    });
});
composer.addEventListener("stop", () => client.execute(SESSION, { type: "abort" }).catch(showError));

client
  .watch(SESSION, {
    onView: ({ events }) => Object.assign(messages, { events }),
    onEvent: (event) => messages.show(event),
    onActivity: ({ busy }) => Object.assign(composer, { busy }),
  })
  .catch(showError);
