// What the bot knows of Slack. All text is Markdown in both directions, and none that goes out can ping or unfurl.

/** A channel or a direct conversation, and a thread in it. Without `thread`, a post goes to the channel itself. */
export interface Place {
  channel: string;
  /** The `ts` of the thread's first message. */
  thread?: string;
}

/** A message's address. Its `ts` is its time in seconds, and is unique in the channel. */
export interface MessageId {
  channel: string;
  ts: string;
}

export interface Attachment {
  id: string;
  /** As its sender named it, so it is no safe path. */
  name: string;
  mediaType: string;
  size: number;
  /** Absent if Slack does not hold the file, or withholds it. */
  url?: string;
}

export interface Message extends MessageId {
  /** The thread that it is in, or that an answer to it would start. */
  thread: string;
  /** An id such as U012AB3CD. It is empty for an app that has no user. */
  user: string;
  /** On one line. Its owner chooses it, so it proves nothing. */
  userName: string;
  from: "person" | "this bot" | "another bot";
  /** Without Slack's escapes and the mention of this bot that it starts with. Other mentions read `@name`. */
  text: string;
  files: Attachment[];
}

/** A person's message for the bot. */
export interface Incoming extends Message {
  direct: boolean;
  mentioned: boolean;
  /** An earlier process was given it, and ended before it had finished with it. */
  again: boolean;
}

export interface Button {
  label: string;
  /** Comes back in the click. At most 2,000 characters. */
  value: string;
  style?: "primary" | "danger";
}

/** Anyone who sees a button can press it, any number of times. */
export interface Click extends MessageId {
  thread: string;
  user: string;
  value: string;
}

export interface Listener {
  /** Whether replies in this thread are for the bot although they do not mention it. */
  follows(place: Required<Place>): boolean;
  /**
   * Called once for each message, in a thread's order, without waiting for the call before. Until it settles, the
   * message is kept on disk; if the process ends first, the next one gets it with `again`.
   */
  onMessage(message: Incoming): Promise<void>;
  onClick(click: Click): Promise<void>;
}

/** One message that is edited as work goes on. It gives way to other posts, and its failures are only logged. */
export interface Status {
  /** The first call posts it. Of quick changes only the last is sent. Text past 3,000 characters is cut. */
  set(markdown: string, buttons?: Button[]): void;
  /** Ends it with this text, or without one deletes it. If it has not been posted yet, it never is, unless `keep`. */
  end(markdown?: string, options?: { keep?: boolean }): Promise<void>;
}

export interface PostOptions {
  /** Names the post in its thread. With `again`, an earlier process may have posted it, and then it is not repeated. */
  once?: { key: string; again: boolean };
  /** Takes the place of its text and buttons at the next start, unless it has been edited by then. */
  ifInterrupted?: string;
}

export interface Upload {
  name: string;
  data: Uint8Array | string;
}

export interface Search {
  /** Words that must all occur, in any letter case. Without any, the latest messages. */
  query?: string;
  /** Only messages before this `ts`. */
  before?: string;
  limit?: number;
  signal?: AbortSignal;
}

/** Each call waits out rate limits and lost connections, and rejects with a `UsageError` if Slack refuses it. */
export interface Slack {
  /** The bot's own user id. */
  readonly user: string;
  readonly team: string;
  /** Long text is split, and very long text is uploaded. Resolves to the last message, which has the buttons. */
  post(place: Place, markdown: string, buttons?: Button[], options?: PostOptions): Promise<MessageId>;
  /** Replaces a message's text and buttons. Text past 3,000 characters is cut. */
  edit(message: MessageId, markdown: string, buttons?: Button[]): Promise<void>;
  status(place: Place): Status;
  /** A short message that only `user` sees. */
  whisper(place: Place, user: string, markdown: string): Promise<void>;
  upload(place: Place, file: Upload): Promise<void>;
  /** Rejects if the file has more than `maxBytes`. */
  download(file: Attachment, maxBytes: number): Promise<Uint8Array>;
  /** A thread's messages, oldest first: all, or those after a `ts`. */
  thread(place: Required<Place>, after?: string): Promise<Message[]>;
  /** Matches in a channel and its threads, newest first. `searchedTo` is a `ts`, if older messages were not read. */
  search(channel: string, search: Search): Promise<{ messages: Message[]; searchedTo?: string }>;
  /** Falls back on the id. */
  userName(user: string): Promise<string>;
}
