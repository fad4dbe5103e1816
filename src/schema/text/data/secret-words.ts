import { anyOf } from "./any-of.js";

/** Names of secrets that a user chooses, whose value may be any word. */
export const passwordWords = anyOf("password, passwd, passphrase, passcode, pwd, secret");

export const foreignPasswordWords = anyOf(`
  密码, 密碼, 口令, パスワード, パスフレーズ, 暗証番号, 비밀 ?번호, 패스워드, 암호(?!화), 비번, парол[ьяеию]м?,
  passwort, kennwort, wachtwoord, lösenord, hasło, heslo, mot de passe, \\bmdp, contrase[ñn]a, \\bclave, \\bsenha,
  palavra-passe, parola d"ordine, \\bparola(?:s[ıi]|m[ıi]z)?\\b, [şs]ifre(?:si|miz|m)?\\b, kata sandi, mật khẩu, mat khau,
  كلمة (?:ال)?(?:مرور|سر), رمز عبور, סיסמ[הא], पासवर्ड, পাসওয়ার্ড, รหัสผ่าน, κωδικός`);

/** Names of secrets that a machine issues, whose value is never a short word. */
export const tokenWords = anyOf(`
  token, (?:api|access|account|app|auth|client|encryption|licen[cs]e|master|private|secret|signing)[ _-]?key,
  密钥, 密鑰, 秘钥, 金鑰, 令牌, トークン, api ?キー, 秘密鍵, シークレット, 토큰, api ?키, 비밀 ?키, токен, ключ, секрет,
  schlüssel, jeton, clé, chave, chiave, segredo, secreto, segreto, anahtar[ıi]?, khóa, khoá, مفتاح, टोकन, कुंजी`);

export const loginWords = anyOf(`
  log(?:s|ged|ging)?[ -]?[io]n, sign(?:s|ed|ing)?[ -]?in, authenticate, credentials?, creds, account,
  账号, 帳號, 登录, ログイン, 로그인, 계정, логин, zugangsdaten, identifiants, credenciales, credenciais, credenziali,
  đăng nhập, tài khoản`);

/** Words that link a name to its value. */
export const linkingWords = anyOf(`
  is, was, are, be, remains, becomes, equals, (?:re)?set to, changed to, rotated to, defaults to,
  ist, lautet, est, es, é, è, är, jest, это, là, adalah, هي, هو`);

/** Signs and words that link a name to its value with no space before them. */
export const linkingSigns = anyOf("[:=]>?, ->, [→—–|], 是, 为, 為, は, が, 는, 은");

/** Words that start a phrase saying whose secret it is. Any other word changes the subject: "the password field". */
export const ownerWords = anyOf("for, of, on, to, in, at, from, used, we, that");

/** Values that switch something or describe it. */
export const settingWords = anyOf(`
  true, false, none, null, undefined, empty, blank, unset, auto, automatic, default, enabled?, disabled?, required,
  optional, ignored?, skip(?:ped)?, always, never, strict, prompt, stdin, keychain, keyring, vault, hidden, masked,
  hashed, encrypted, rotated, random, generated, missing, invalid, expired, plaintext, string, number, boolean,
  bearer, cookie, header, session, bcrypt, scrypt`);

/** Values used in place of a real secret. */
export const placeholderWords = anyOf(`
  x{3,}, pass(?:word|wd|phrase)?, pwd, secret, token, change[_-]?me, redacted, placeholder, example, dummy, value`);

export const algorithmWords = anyOf(`
  base\\d\\d(?:url)?, (?:hmac|rsa|ecdsa)?-?sha-?\\d+, hmac, md5, blake\\d[bs]?, crc32, [aehpr]s\\d{3}, aes-?\\d+, rsa-?\\d+,
  a\\d{3}(?:gcm|kw), x?chacha20, argon2(?:id|i|d)?, pbkdf2\\w*, bcrypt, scrypt, scram, oauth\\d?, saml\\d, fido2,
  (?:ed|x|curve)25519, secp\\d{3}[kr]1, x\\.?509, pkcs#?\\d+, tlsv?\\d, utf-?\\d+, uuid\\w*, u?int\\d+, [a-z]\\d+k_base,
  (?:iso|rfc)-?\\d+`);

/** A command, and the flag after which it takes a password. */
export const passwordFlags: ReadonlyArray<readonly [commands: string, flag: string]> = [
  ["sshpass, mongo(?:sh|dump|restore|export|import)?, (?:docker|podman|buildah|skopeo|registry|az|oc|cf) login", "-p"],
  ["redis-cli, valkey-cli", "-a"],
  ["sqlcmd, bcp, isql, mosquitto_[ps]ub, ipmitool, zip, unzip", "-P"],
  ["ldap(?:search|add|modify|delete|whoami), add-generic-password", "-w"],
];

/** Commands that take a password only joined to `-p`. After a space comes something else, such as a database name. */
export const joinedPasswordCommands = anyOf("mysql[a-z]*, mariadb[a-z-]*, 7z[az]?, unrar");
