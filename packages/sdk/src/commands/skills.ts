export const SKILL_COMMANDS = {};
