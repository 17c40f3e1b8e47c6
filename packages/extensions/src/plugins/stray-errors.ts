import { AsyncLocalStorage } from "node:async_hooks";

export interface Owner {
  /** Whether the error's stack passes through its files. */
  threw(error: unknown): boolean;
  report(error: unknown): void;
}

/** Follows a plugin's code into its timers, promises and callbacks. */
const current = new AsyncLocalStorage<Owner | undefined>();
/** For a listener, which runs as part of whatever emits the event. */
const owners = new Set<Owner>();

/** From now on, uncaught errors from the owner's code are reported, and do not end the process. */
export function catchPluginErrors(owner: Owner, until: AbortSignal): void {
  if (!process.hasUncaughtExceptionCaptureCallback()) process.setUncaughtExceptionCaptureCallback(capture);
  owners.add(owner);
  until.addEventListener("abort", () => owners.delete(owner));
}

export const asOwner = <Result>(owner: Owner, work: () => Result): Result => current.run(owner, work);

/** Runs the program's own code on a plugin's request, so that its faults are not blamed on the plugin. */
export const outsidePlugins = <Result>(work: () => Result): Result => current.run(undefined, work);

/** A listener could not keep the error from the program's own listeners, which exit. */
function capture(error: Error): void {
  const owner = current.getStore() ?? [...owners].find((each) => each.threw(error));
  if (owner) owner.report(error);
  else if (!process.emit("uncaughtException", error)) {
    process.setUncaughtExceptionCaptureCallback(null);
    process.nextTick(() => {
      throw error;
    });
  }
}
