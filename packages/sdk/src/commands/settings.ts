import type { Static } from "@pi2/agent-core";
import { MODES } from "@pi2/tools";
import type { TObject } from "@sinclair/typebox";
import { fromSettings, type Settings, type SettingWith, type SnakeCase, snakeCase } from "../config/settings.ts";
import { Choice, Name } from "../config/validate.ts";
import type { OkEvent } from "../session/events.ts";
import { command, type Definition, ok, setting } from "./definition.ts";

type SetParameters<Name extends SettingWith<"command">> = TObject<
  Record<Settings[Name]["command"]["field"], Settings[Name]["schema"]>
>;

type DerivedCommands = {
  [Name in SettingWith<"command"> as `set_${SnakeCase<Name>}`]: Definition<
    SetParameters<Name>,
    OkEvent & Static<SetParameters<Name>>
  >;
};

const DERIVED = fromSettings("command", (name, { schema, command: { field, help } }) => {
  const type = `set_${snakeCase(name)}`;
  const definition = command(help, { [field]: schema }, async ({ conversation }, input) => {
    await conversation.choose({ [name]: input[field] });
    return ok(type, input);
  });
  return [type, setting(definition)];
}) as DerivedCommands;

export const SETTING_COMMANDS = {
  set_mode: setting(
    command("Set what may be done without asking", { mode: Choice(MODES) }, ({ permissions }, { mode }) => {
      permissions.mode = mode;
      return ok("set_mode", { mode });
    }),
  ),

  set_provider: setting(
    command("Use another provider", { name: Name }, async ({ conversation }, { name }) => {
      await conversation.choose({ provider: name });
      const { provider, model } = conversation.agent.state.model;
      return ok("set_provider", { name: provider, model });
    }),
  ),

  ...DERIVED,
};
