/** Whether the user admits a host, or their reason not to. Nothing if nobody is there. */
export type HostAnswer = boolean | { reason: string } | undefined;

export const DECLINED = "the user refused it";

export type RefusedHost = {
  host: string;
  reason: string;
  /** The flag that would admit it. */
  remedy?: string;
};

export const describeRefusal = ({ host, reason, remedy }: RefusedHost) =>
  `The sandbox refused a connection to ${host}: ${reason}.${remedy ? ` To allow it, the user can add ${remedy}.` : ""}`;
