import { anyOf } from "./any-of.js";

/** Names of secrets that a user chooses, whose value may be any word. */
const passwordWords = anyOf("password, passwd, passphrase, passcode, pwd, secret");

const foreignPasswordWords = anyOf(`
  密码, 密碼, 口令, パスワード, パスフレーズ, 暗証番号, 비밀 ?번호, 패스워드, 암호(?!화), 비번, парол[ьяеию]м?,
  passwort, kennwort, wachtwoord, lösenord, hasło, heslo, mot de passe, \\bmdp, contrase[ñn]a, \\bclave, \\bsenha,
  palavra-passe, parola d"ordine, \\bparola(?:s[ıi]|m[ıi]z)?\\b, [şs]ifre(?:si|miz|m)?\\b, kata sandi, mật khẩu, mat khau,
  كلمة (?:ال)?(?:مرور|سر), رمز عبور, סיסמ[הא], पासवर्ड, পাসওয়ার্ড, รหัสผ่าน, κωδικός`);

/** Names of secrets that a machine issues, whose value is never a short word. */
const tokenWords = anyOf(`
  token, (?:api|access|account|app|auth|client|encryption|licen[cs]e|master|private|secret|signing)[ _-]?key,
  密钥, 密鑰, 秘钥, 金鑰, 令牌, トークン, api ?キー, 秘密鍵, シークレット, 토큰, api ?키, 비밀 ?키, токен, ключ, секрет,
  schlüssel, jeton, clé, chave, chiave, segredo, secreto, segreto, anahtar[ıi]?, khóa, khoá, مفتاح, टोकन, कुंजी`);

const loginWords = anyOf(`
  log(?:s|ged|ging)?[ -]?[io]n, sign(?:s|ed|ing)?[ -]?in, authenticate, credentials?, creds, account,
  账号, 帳號, 登录, ログイン, 로그인, 계정, логин, zugangsdaten, identifiants, credenciales, credenciais, credenziali,
  đăng nhập, tài khoản`);

/** Words that link a name to its value. */
const linkingWords = anyOf(`
  is, was, are, be, remains, becomes, equals, (?:re)?set to, changed to, rotated to, defaults to,
  ist, lautet, est, es, é, è, är, jest, это, là, adalah, هي, هو`);

/** Signs and words that link a name to its value with no space before them. */
const linkingSigns = anyOf("[:=]>?, ->, [→—–|], 是, 为, 為, は, が, 는, 은");

/** Words that start a phrase saying whose secret it is. Any other word changes the subject: "the password field". */
const ownerWords = anyOf("for, of, on, to, in, at, from, used, we, that");

/** Values that switch something or describe it. */
const settingWords = anyOf(`
  true, false, none, null, undefined, empty, blank, unset, auto, automatic, default, enabled?, disabled?, required,
  optional, ignored?, skip(?:ped)?, always, never, strict, prompt, stdin, keychain, keyring, vault, hidden, masked,
  hashed, encrypted, rotated, random, generated, missing, invalid, expired, plaintext, string, number, boolean,
  bearer, cookie, header, session, bcrypt, scrypt`);

/** Values used in place of a real secret. */
const placeholderWords = anyOf(`
  x{3,}, pass(?:word|wd|phrase)?, pwd, secret, token, change[_-]?me, redacted, placeholder, example, dummy, value`);

const algorithmWords = anyOf(`
  base\\d\\d(?:url)?, (?:hmac|rsa|ecdsa)?-?sha-?\\d+, hmac, md5, blake\\d[bs]?, crc32, [aehpr]s\\d{3}, aes-?\\d+, rsa-?\\d+,
  a\\d{3}(?:gcm|kw), x?chacha20, argon2(?:id|i|d)?, pbkdf2\\w*, bcrypt, scrypt, scram, oauth\\d?, saml\\d, fido2,
  (?:ed|x|curve)25519, secp\\d{3}[kr]1, x\\.?509, pkcs#?\\d+, tlsv?\\d, utf-?\\d+, uuid\\w*, u?int\\d+, [a-z]\\d+k_base,
  (?:iso|rfc)-?\\d+`);

/** A command, and the flag after which it takes a password. */
const passwordFlags: ReadonlyArray<readonly [commands: string, flag: string]> = [
  ["sshpass, mongo(?:sh|dump|restore|export|import)?, (?:docker|podman|buildah|skopeo|registry|az|oc|cf) login", "-p"],
  ["redis-cli, valkey-cli", "-a"],
  ["sqlcmd, bcp, isql, mosquitto_[ps]ub, ipmitool, zip, unzip", "-P"],
  ["ldap(?:search|add|modify|delete|whoami), add-generic-password", "-w"],
];

/** Commands that take a password only joined to `-p`. After a space comes something else, such as a database name. */
const joinedPasswordCommands = anyOf("mysql[a-z]*, mariadb[a-z-]*, 7z[az]?, unrar");

/** Patterns that are a credential in any context. Every repeat is bounded, to keep matching linear. */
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

// The patterns below expect normalised text: no emphasis, single spaces, and `"` for every kind of quote.

/** One character of a value. Scripts that put no space between words end the value. */
const letter = '[^\\s",;\\u0590-\\uffff]';
const value = `"?(${letter}{4,200})`;
const quotedValue = `"(${letter}{4,200})"`;
/** A value that ends at the next query parameter or shell command. */
const assignedValue = `"?((?:(?!&&|&\\w{1,40}=)${letter}){4,200})`;
const link = `"?(?: ?${linkingSigns}| ${linkingWords}(?: now| still| just| always)?[ :]| -) ?`;
const aside = "(?:(?![.!?] )[^\\n。;]){1,60}?";
const owner = `(?:"?(?: ${ownerWords} | ?\\()${aside})?`;
const passwordName = `(?:${passwordWords}|(?<![a-z])(?:pass|pw)|(?:db|pg|ssh|store|key)pass)`;
const passwordFlag = `(?<![\\w-])--?(?:[a-z]{1,20}-){0,3}(?:${passwordWords}|(?:require|store|key)?pass)`;
const after = (commands: string, flag: string): string => `\\b${commands}\\b[^\\n|;]{0,200}? ${flag}`;
const commandFlags = passwordFlags.map(([commands, flag]) => after(anyOf(commands), flag));
const account = `"?[a-z][\\w.@+-]{1,60}"? ?[/:] ?`;

/** A context in which a credential appears. Capture group 1 of `pattern` is the value. */
export interface SecretPlace {
  /** Part of every match. It is tested first, because compiling all the patterns would take a fifth of a hook's time. */
  readonly needs: RegExp;
  readonly pattern: RegExp;
}

const placesWith = (words: string, flags = "gi") => {
  const needs = new RegExp(words, "i");
  return (...sources: ReadonlyArray<string>): ReadonlyArray<SecretPlace> =>
    sources.map((source) => ({ needs, pattern: new RegExp(source, flags) }));
};
const nearPassword = placesWith(`${passwordWords}|${foreignPasswordWords}|pass|pw|identified`);
const nearToken = placesWith(tokenWords);
const afterFlag = placesWith(" -|-pass", "g");

export const urlPassword = /:\/\/[^\s:/@]{0,64}:([^\s/@]{1,200})@/g;

/** The contexts, grouped by the test that the value must pass. */
export const secretPlaces = {
  /** Only a password can appear here, so even a plain word counts. */
  literal: [
    ...nearPassword(
      `${passwordName}=${assignedValue}`,
      `${passwordFlag} ${value}(?="| -)`,
      `\\b(?:identified (?:with \\w{1,40} )?by|(?:with|encrypted|login) password) ${quotedValue}`,
      `(?:${passwordWords}|${foreignPasswordWords})${owner}${link}"([^\\s"_-]{6,200})"`,
    ),
    ...afterFlag(
      after(joinedPasswordCommands, `-p${value}`),
      after(
        "(?:curl|https?|xh|smbclient)",
        `(?:-[a-zA-Z]{0,4}[uUa] ?|--(?:proxy-user|user|auth)[ =])"?[^\\s:"%]{0,64}[:%]${value}`,
      ),
      ...commandFlags.map((flag) => `${flag}[ =]?${value}(?="| -| ssh| scp| rsync|$)`),
      `-pass(?:in|out)? pass:${value}`,
    ),
  ],
  /** An ordinary word can appear here too, so the value must look like a password. */
  chosen: [
    ...nearPassword(
      `${passwordWords}${owner}${link}${value}`,
      `${passwordWords}"?[ >]${value}`,
      `(?:[_,/(]|, |^|\\n|and )(?:pass|pw)"? ?[:=]? ?${value}`,
      `${passwordFlag} ${value}`,
      `${foreignPasswordWords}(?:${aside})??${link}${value}`,
      `${foreignPasswordWords} ?${value}`,
      `(?<!${letter})${value}"? (?:is|as) (?:the|its|our|my) (?:\\w{1,20} ){0,2}pass(?:word|phrase)(?! (?!${ownerWords}|and)\\w)`,
    ),
    ...placesWith(loginWords)(
      `${loginWords}(?:(?: ${ownerWords} ${aside})?(?:${link}| (?:with|as|using) )| )${account}${value}`,
    ),
    ...afterFlag(...commandFlags.map((flag) => `${flag}[ =]?${value}`)),
  ],
  /** A short word, a name or a number here is a setting, so the value must look like a token. */
  issued: [
    ...nearToken(`${tokenWords}${owner}${link}${value}`, `(?<![\\w-])--(?:[a-z]{1,20}-){0,3}${tokenWords} ${value}`),
    ...placesWith("bearer|authorization|cookie|_key|_auth|_pat|_credential|://")(
      `\\b(?:Bearer|Authorization"?: "?(?:Bearer|Basic|Token|Bot|ApiKey)?|Cookie: \\w{0,20}(?:session|sid|auth)\\w{0,8}=) ?${value}`,
      `(?<!public|publishable|cache|sort|partition|primary|foreign|idempotency)_(?:key|key_base|auth|pat|credentials?)"? ?[=:] ?${assignedValue}`,
      "://([\\w-]{24,200})@",
    ),
  ],
  /** Prose never has this form, so a long run of letters is enough. */
  long: nearToken(`${tokenWords}=${assignedValue}`),
} as const;

export const mentionsSecret = new RegExp(
  `${passwordWords}|${foreignPasswordWords}|${tokenWords}(?![a-z])|${loginWords}|\\b${joinedPasswordCommands} -|htpasswd`,
  "i",
);

export const placeholder = new RegExp(
  `^[$<{[%*(]|^\\.{3}|^${placeholderWords}$|^(?:your|insert|replace)[_-]|[_-]here$|(?:\\.{3}|x{5})$`,
  "i",
);

/** Values that name a secret, or say something about it, without being one. */
export const harmlessValues: ReadonlyArray<RegExp> = [
  new RegExp(`^${settingWords}$|^${algorithmWords}(?:[-/+.][a-z\\d]+)*$`, "i"),
  // The name of a variable, a function or a flag.
  /^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|^[a-z]*_(?:password|secret|token|key)$/,
  /^[A-Za-z_][\w.]*[([<]|^--?[a-z][a-z-]*(?:=|$)|^\w+=(?![=]|$)[$<{]/,
  /^[A-Za-z][a-z]*\d?(?:[A-Z][a-z]+)*(?:Token|Key|Password|Secret)(?:[A-Z][a-z]+)*(?:V\d)?$/,
  // A path, URL or file name.
  /^(?:~|\.{0,2})\/|^\w+:\/\/|^arn:|^[a-z@][\w.-]*(?:\/[a-z.][a-z\d_.-]*)+\/?$|\.[a-z]{2,4}(?::\d+)?$/,
  // An amount, a version, a date or a pair of ports.
  /^(?:\d+(?:-[a-z]{1,10}|[a-z]{1,2})|\d{1,3}\+?[a-z]{1,10})(?:-[a-z\d]+)*$|^v?\d+(?:[.:-]\d+)+$/i,
];

/** A dotted identifier. Some tokens have dots too, so it is harmless only when no part of it looks generated. */
export const dottedName = /^[A-Za-z_]\w*(?:(?:[?!]?\.|::)[A-Za-z_]\w*)+!?$/;
