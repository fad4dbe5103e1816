/** Shapes that are a credential wherever they stand. Every repeat is bounded, to keep matching linear. */
export const secretShapes: ReadonlyArray<readonly [kind: string, shape: RegExp]> = [
  ["a private key", /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/],
  ["an AWS access key", /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/],
  ["a GitHub token", /\b(?:gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20})/],
  ["a GitLab token", /\bglpat-[\w-]{16}/],
  ["a Slack token", /\bxox[abeprs]-[\w-]{10}|hooks\.slack\.com\/services\/T\w{4,20}\/B\w{4,20}\/\w{10}/],
  ["a Stripe key", /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{12}/],
  ["a Google API key", /\bAIza[\w-]{30}/],
  ["an API key", /\bsk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20}|\b(?:npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30}/],
  ["an API key", /\bSG\.[\w-]{16,32}\.[\w-]{16}|\bpypi-AgE[\w-]{20}/],
  ["a signed token (JWT)", /\beyJ[\w-]{8,400}\.eyJ[\w-]{8}/],
];

const secretName = "(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|account|private|secret)[ _-]?key)";

/** Places where a credential would stand. The first group is the value, which may be only a placeholder. */
export const secretPlaces = {
  url: /:\/\/[^\s:/@]{0,64}:([^\s/@]{1,200})@/g,
  assigned: /(?:PASSWORD|PASSWD|SECRET|TOKEN|API_KEY|password)=["']?([^\s"'`,;&]{6,200})/g,
  labelled: [
    new RegExp(`${secretName}["'\`]?(?: {0,3}[:=] {0,3}| is )["'\`]?([^\\s"'\`,;]{6,200})`, "gi"),
    /\b(?:Bearer|Authorization: Basic) ([\w.~+/=-]{16,200})/g,
    /:\/\/([\w-]{24,200})@/g,
  ],
} as const;

export const placeholder =
  /^[$<{[%*(]|^(?:x{3,}|\.{3,}|pass(?:word|wd)?|pwd|secret|token|changeme|redacted)$|^your[_-]/i;

/** Values that name a secret, or say something about it, without being one. */
export const harmlessValues: ReadonlyArray<RegExp> = [
  /^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/,
  /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+(?:[([].*)?$|^\w+[([]/,
  /^[a-z]+\d?(?:[A-Z][a-z]+)*(?:Token|Key)(?:[A-Z][a-z]+)*(?:V\d)?$/,
  /^(?:~|\.{0,2})\/|^\w+:\/\/|^arn:|^[a-z][\w.-]*(?:\/[a-z.][a-z\d_.-]*)+$/,
  /^(?:base\d\d(?:url)?|sha-?\d+|[aehr]s\d{3}|aes-?\d+|argon2\w*|pbkdf2|oauth2?|ed25519|utf-?\d+|uuid\w*|\d+-?[a-z]{1,10})(?:-[a-z\d]+)*$/i,
];
