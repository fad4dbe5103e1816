import type { Command } from "../programs/commands/command.js";

const json = { name: "json", help: "Print the result as JSON" };
const help = { name: "help", short: "h", help: "Show this help" };

/** A command's own options, and those that the binary adds. */
export const optionsOf = ({ options }: Command): Command["options"] => [...options, json, help];
