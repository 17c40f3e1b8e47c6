/** The kinds of conversation that the bot reads. To list them, for what it has missed, it needs `read` too. */
const KINDS = ["channels", "groups", "im", "mpim"];

export const SCOPES = [
  ...["app_mentions:read", "chat:write", "files:read", "files:write", "users:read"],
  ...KINDS.flatMap((kind) => [`${kind}:history`, `${kind}:read`]),
].sort();

/** What to paste at api.slack.com/apps to make the app. */
export const MANIFEST = {
  display_information: { name: "pi2", description: "A coding agent. Mention it, and it works in the thread." },
  features: {
    bot_user: { display_name: "pi2", always_online: true },
    app_home: { home_tab_enabled: false, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  },
  oauth_config: { scopes: { bot: SCOPES } },
  settings: {
    socket_mode_enabled: true,
    token_rotation_enabled: false,
    interactivity: { is_enabled: true },
    event_subscriptions: { bot_events: ["app_mention", ...KINDS.map((kind) => `message.${kind}`)] },
  },
};
