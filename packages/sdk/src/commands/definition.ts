import { type Static, Type } from "@pi2/agent-core";
import type { TObject, TProperties, TSchema } from "@sinclair/typebox";
import type { Runtime } from "../runtime/runtime.ts";
import type { OkEvent, SessionEvent } from "../session/events.ts";

export interface Definition<Parameters extends TSchema = TSchema, Answer extends SessionEvent = SessionEvent> {
  help: string;
  parameters: Parameters;
  /** It needs the conversation to itself, so it cannot run during a turn. */
  exclusive?: boolean;
  /** It only changes a setting of the session, so it is safe in any mode, and can be given again after a reopening. */
  setting?: boolean;
  /** Never set. It carries the type of the answer, so that the public declarations can leave out `run`. */
  answer?: Answer;
  /** @internal */
  run(runtime: Runtime, input: Static<Parameters>): Answer | Promise<Answer>;
}

/** @internal */
export function command<Properties extends TProperties, Answer extends SessionEvent>(
  help: string,
  properties: Properties,
  run: Definition<TObject<Properties>, Answer>["run"],
): Definition<TObject<Properties>, Answer> {
  return { help, parameters: Type.Object(properties, { additionalProperties: false }), run };
}

export const exclusive = <D extends Definition>(definition: D): D => ({ ...definition, exclusive: true });

export const setting = <D extends Definition>(definition: D): D => ({ ...definition, setting: true });

export function ok<Value extends object = Record<never, never>>(name: string, value?: Value): OkEvent & Value {
  return { type: "ok", for: name, ...(value as Value) };
}
