// The Web API's methods, with the arguments, scopes, rates and errors of Slack's method reference.
import { type Block, BOT, channelType, type StoredMessage, type Workspace } from "./workspace.ts";

export type Arguments = Partial<Record<string, string>>;

/** An answer with `ok: false`. With a `fault`, the client should have known better. */
export class Refusal extends Error {
  readonly fault?: string;
  constructor(code: string, fault?: string) {
    super(code);
    this.fault = fault;
  }
}

export interface Context {
  workspace: Workspace;
  origin: string;
  needs(scope: string): void;
  socketUrl(): string;
}

interface Method {
  /** Absent for chat.postMessage, which takes one call a second for each channel. */
  perMinute?: number;
  scope?: string;
  required?: string[];
  optional?: string[];
  answer(args: Arguments, context: Context): object;
}

const CONTENT = ["text", "blocks", "parse", "link_names"];
const PAGE = ["cursor", "limit", "oldest", "latest", "inclusive"];
const SCOPE_OF_TYPE = { channel: "channels", group: "groups", im: "im" };

export const METHODS: Partial<Record<string, Method>> = {
  "auth.test": {
    perMinute: 100,
    answer: () => ({ team: "Test", team_id: BOT.team, user: "pi2", user_id: BOT.user, bot_id: BOT.id }),
  },
  "apps.connections.open": { perMinute: 50, answer: (_, { socketUrl }) => ({ url: socketUrl() }) },
  "chat.postMessage": {
    scope: "chat:write",
    required: ["channel"],
    optional: [...CONTENT, "thread_ts", "unfurl_links", "unfurl_media"],
    answer(args, { workspace }) {
      const unfurls = args.unfurl_links !== "false" || args.unfurl_media !== "false";
      const message = postAsBot(workspace, args.channel, args.thread_ts, content(args, workspace, 40_000, unfurls));
      return { channel: message.channel, ts: message.ts, message: workspace.json(message) };
    },
  },
  "chat.update": {
    perMinute: 50,
    scope: "chat:write",
    required: ["channel", "ts"],
    optional: CONTENT,
    answer(args, { workspace }) {
      const message = ownMessage(workspace, args, "cant_update_message");
      // This method has no way to turn unfurling off, and parses more than the others unless told not to.
      const { text, blocks = message.blocks } = content({ parse: "client", ...args }, workspace, 4000, true);
      message.earlier.push(message.text);
      Object.assign(message, { text, blocks });
      return { channel: message.channel, ts: message.ts };
    },
  },
  "chat.delete": {
    perMinute: 50,
    scope: "chat:write",
    required: ["channel", "ts"],
    answer(args, { workspace }) {
      const message = ownMessage(workspace, args, "cant_delete_message");
      const messages = messagesOf(workspace, args.channel);
      workspace.deleted.push(...messages.splice(messages.indexOf(message), 1));
      return { channel: message.channel, ts: message.ts };
    },
  },
  "chat.postEphemeral": {
    perMinute: 100,
    scope: "chat:write",
    required: ["channel", "user"],
    optional: [...CONTENT, "thread_ts"],
    answer({ channel = "", user = "", ...args }, { workspace }) {
      messagesOf(workspace, channel);
      workspace.whispers.push({ channel, user, text: content(args, workspace, 4000, true).text });
      return { message_ts: workspace.timestamp() };
    },
  },
  "conversations.history": {
    perMinute: 50,
    required: ["channel"],
    optional: PAGE,
    answer(args, context) {
      const starts = readable(context, args.channel).filter(({ thread_ts }) => !thread_ts);
      const { items, ...rest } = page(between(starts, args).reverse(), args);
      return { messages: items.map((message) => context.workspace.json(message)), ...rest };
    },
  },
  "conversations.replies": {
    perMinute: 50,
    required: ["channel", "ts"],
    optional: PAGE,
    answer({ channel = "", ts = "", ...args }, context) {
      readable(context, channel);
      const [start, ...replies] = context.workspace.thread(channel, ts);
      if (!start) throw new Refusal("thread_not_found");
      const { items, ...rest } = page(between(replies, args), args);
      // The thread's start heads every page, whatever the bounds.
      return { messages: [start, ...items].map((message) => context.workspace.json(message)), ...rest };
    },
  },
  "users.conversations": {
    perMinute: 50,
    optional: ["cursor", "limit", "types", "exclude_archived"],
    answer(args, { workspace, needs }) {
      const scopes = { public_channel: "channels", private_channel: "groups", im: "im", mpim: "mpim" };
      const asked = (args.types ?? "public_channel").split(",").map((type) => scopes[type as keyof typeof scopes]);
      for (const scope of asked) needs(`${scope}:read`);
      const ids = [...workspace.channels.keys()].filter((id) => asked.includes(SCOPE_OF_TYPE[channelType(id)]));
      const { items, ...rest } = page(ids, args);
      return { channels: items.map((id) => ({ id, is_im: channelType(id) === "im" })), ...rest };
    },
  },
  "users.info": {
    perMinute: 100,
    scope: "users:read",
    required: ["user"],
    answer({ user: id = "" }, { workspace }) {
      if (!id.startsWith("U")) throw new Refusal("user_not_found");
      const name = workspace.names.get(id) ?? id.toLowerCase();
      return {
        user: { id, name: id.toLowerCase(), tz: "Asia/Tokyo", profile: { display_name: name, real_name: name } },
      };
    },
  },
  "files.getUploadURLExternal": {
    perMinute: 100,
    scope: "files:write",
    required: ["filename", "length"],
    answer({ filename = "", length }, { workspace, origin }) {
      if (!(Number(length) > 0)) throw new Refusal("invalid_arguments", "length must be positive");
      const id = workspace.id("F");
      workspace.files.set(id, { id, name: filename, mimetype: "application/octet-stream", size: Number(length) });
      return { file_id: id, upload_url: `${workspace.uploadOrigin ?? origin}/upload/${id}` };
    },
  },
  "files.completeUploadExternal": {
    perMinute: 100,
    scope: "files:write",
    required: ["files"],
    optional: ["channel_id", "thread_ts"],
    answer(args, { workspace, origin }) {
      const files = (JSON.parse(args.files ?? "") as { id: string }[]).map(({ id }) => {
        const file = workspace.files.get(id);
        if (file?.data?.length !== file?.size || !file) throw new Refusal("file_not_found", `${id} was not uploaded`);
        if (file.url_private_download) throw new Refusal("file_update_failed", `${id} was completed twice`);
        return Object.assign(file, { url_private_download: `${origin}/files/${id}` });
      });
      postAsBot(workspace, args.channel_id, args.thread_ts, { text: "", subtype: "file_share", files });
      return { files: files.map(({ id }) => ({ id })) };
    },
  },
};

function messagesOf(workspace: Workspace, channel = ""): StoredMessage[] {
  const messages = workspace.channels.get(channel);
  if (!messages) throw new Refusal("channel_not_found");
  return messages;
}

function readable({ workspace, needs }: Context, channel = ""): StoredMessage[] {
  needs(`${SCOPE_OF_TYPE[channelType(channel)]}:history`);
  return messagesOf(workspace, channel);
}

function ownMessage(workspace: Workspace, { channel, ts }: Arguments, refusal: string): StoredMessage {
  const message = messagesOf(workspace, channel).find((one) => one.ts === ts);
  if (!message) throw new Refusal("message_not_found");
  if (message.user !== BOT.user) throw new Refusal(refusal, "the message is not the bot's");
  return message;
}

function postAsBot(
  workspace: Workspace,
  channel = "",
  thread_ts: string | undefined,
  fields: Pick<StoredMessage, "text" | "blocks" | "files" | "subtype">,
): StoredMessage {
  const messages = messagesOf(workspace, channel);
  if (thread_ts && !messages.some((one) => one.ts === thread_ts && !one.thread_ts))
    throw new Refusal("cannot_reply_to_message", `${thread_ts} starts no thread in ${channel}`);
  const message = workspace.store({ channel, thread_ts, user: BOT.user, bot_id: BOT.id, ...fields });
  workspace.emit("message", message);
  return message;
}

function between(messages: StoredMessage[], { oldest = "0", latest = "9", inclusive }: Arguments): StoredMessage[] {
  if (![oldest, latest].every((ts) => /^\d+(\.\d{1,6})?$/.test(ts))) throw new Refusal("invalid_ts_oldest", "a bad ts");
  const bounds = inclusive === "true" ? [oldest, latest] : [];
  return messages.filter(({ ts }) => (ts > oldest && ts < latest) || bounds.includes(ts));
}

/** Slack may give fewer items than were asked for, and this always does. */
function page<Item>(all: Item[], { cursor, limit = "100" }: Arguments) {
  if (!(Number(limit) >= 1 && Number(limit) < 1000)) throw new Refusal("invalid_limit", `limit is ${limit}`);
  const start = cursor ? Number(atob(cursor)) : 0;
  const end = start + Math.min(Number(limit), 150);
  const has_more = end < all.length;
  return { items: all.slice(start, end), has_more, response_metadata: { next_cursor: has_more ? btoa(`${end}`) : "" } };
}

/** Checks a message's sizes, and records whatever in it would ping or unfurl. */
function content(args: Arguments, { faults }: Workspace, most: number, unfurls: boolean) {
  const { text = "" } = args;
  const blocks: Block[] | undefined = args.blocks ? JSON.parse(args.blocks) : undefined;
  if (!text.trim() && !blocks?.length) throw new Refusal("no_text", "the message is empty");
  if (text.length > most) throw new Refusal("msg_too_long", `text has ${text.length} characters`);
  const problem = blocks && problemOf(blocks);
  if (problem) throw new Refusal("invalid_blocks", problem);

  const parsed = { text, names: args.link_names === "true" || args.parse === "full", urls: args.parse !== "none" };
  const sections = (blocks ?? []).flatMap(({ text }) =>
    text?.type === "mrkdwn" ? { text: text.text, names: !text.verbatim, urls: !text.verbatim } : [],
  );
  for (const { text, names, urls } of [parsed, ...sections]) {
    if (/<[!@]/.test(text) || (names && /@\w/.test(text))) faults.push(`This would ping: ${text}`);
    if (unfurls && (/<\w+:/.test(text) || (urls && /:\/\/|www\./.test(text))))
      faults.push(`This would unfurl: ${text}`);
  }
  return { text, blocks };
}

function problemOf(blocks: Block[]): string | undefined {
  const fits = (text: string | undefined, most: number) => Boolean(text && text.length <= most);
  const repeats = (ids: (string | undefined)[]) => ids.some((id, index) => id && ids.indexOf(id) !== index);
  if (blocks.length > 50) return "more than 50 blocks";
  if (repeats(blocks.map(({ block_id }) => block_id))) return "a block_id is used twice";
  for (const { type, text, block_id = "none", elements = [] } of blocks) {
    if (!fits(block_id, 255)) return "a block_id must have 1 to 255 characters";
    if (type !== "section" && type !== "actions") return `the simulation has no block of type ${type}`;
    if (type === "section" && !fits(text?.text, 3000)) return "a section must have 1 to 3,000 characters";
    if (type === "actions" && !(elements.length >= 1 && elements.length <= 25)) return "actions take 1 to 25 elements";
    if (repeats(elements.map(({ action_id }) => action_id))) return "an action_id is used twice";
    for (const { text, value = "none" } of elements) {
      if (text.type !== "plain_text" || !fits(text.text, 75)) return "a label must be 1 to 75 plain characters";
      if (!fits(value, 2000)) return "a value must have 1 to 2,000 characters";
    }
  }
  return undefined;
}
