import { AsyncLocalStorage } from "node:async_hooks";

type Report = (error: unknown) => void;

/** Follows a plugin's code into its timers, promises and callbacks. */
const owners = new AsyncLocalStorage<Report | undefined>();

/** Runs a plugin's code. Whatever that throws later, with nobody to catch it, goes to `report` and ends nothing. */
export function catchingStrays<Result>(report: Report, work: () => Result): Result {
  if (!process.hasUncaughtExceptionCaptureCallback()) process.setUncaughtExceptionCaptureCallback(capture);
  return owners.run(report, work);
}

/** Runs the program's own code on a plugin's request, so that its faults are not blamed on the plugin. */
export const outsidePlugins = <Result>(work: () => Result): Result => owners.run(undefined, work);

/** A listener could not keep the error from the program's own listeners, which exit. */
function capture(error: Error): void {
  const report = owners.getStore();
  if (report) report(error);
  else if (!process.emit("uncaughtException", error)) {
    process.setUncaughtExceptionCaptureCallback(null);
    process.nextTick(() => {
      throw error;
    });
  }
}
