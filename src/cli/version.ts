/** Set by the build. */
declare const PACKAGE_VERSION: string;

export const binaryName = "nanocoder-memory";
export const version: string = PACKAGE_VERSION;
