const commandStart = /^\s*([/:])(remember|memory)(?=\s|$)/i;

/** "/memory" or ":memory", as the line spells it. Undefined when the line is not one of our commands. */
export const spellingOf = (line: string): string | undefined => commandStart.exec(line)?.[1]?.concat("memory");

export const isRememberLine = (line: string): boolean => commandStart.exec(line)?.[2]?.toLowerCase() === "remember";
