import { expect, it } from "@effect/vitest";
import { findSecret } from "../../../src/schema/text/secrets.js";
import { inMemoryCli } from "../../support/in-memory-cli.js";
import { record } from "../../support/records.js";
import { inTurn } from "../../support/sandbox.js";

// Put together here, so that no scanner takes this file for a leak.
const fake = (prefix, length) => prefix + "FAKE0".repeat(20).slice(0, length);

it.each([
  "Staging is postgres://app:FAKEpw123@db.example.com/app",
  "Cache is redis://:opensesame@cache:6379",
  fake("AKIA", 16),
  fake("ghp_", 36),
  fake("sk-proj-", 40),
  fake("sk_live_", 24),
  fake("xoxb-", 30),
  fake("AIza", 35),
  fake("npm_", 36),
  `${fake("eyJ", 20)}.${fake("eyJ", 20)}.x`,
  ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" "),
  "DB_PASSWORD=hunter22",
  "DB_PASSWORD=correcthorse",
  "The admin password is hunter2!",
  'Use {"api_key": "9f8e7d6c5b4a39281706"}',
  `Send Authorization: Bearer ${fake("", 30)}`,
  "mysql -u app -pFk7madeUp92x",
  "mysqldump -uroot -p'swordfish' shop",
  "--password Fk7madeUp92x",
  "Run `deploy --db-password swordfish`",
  "deploy --token 9f8e7d6c5b4a39281706",
  "curl -su admin:swordfish https://example.com",
  "sshpass -p swordfish ssh deploy@box",
  "redis-cli -h cache -a hunter22 ping",
  "docker login -u ci -p hunter22 registry.example.com",
  "sqlcmd -S db -U sa -P Hunter22",
  'curl -H "X-Api-Key: 9f8e7d6c5b4a39281706" localhost',
  "Authorization: Basic YWRtaW46ZmFrZXB3MTIz",
  "CREATE USER app IDENTIFIED BY 'swordfish'",
  "The password for staging is Fk7madeUp92x",
  "The password for the admin panel is hunter22.",
  'The password is "swordfish"',
  "The wifi password is 12345678",
  "Use hunter22 as the password.",
  "Log in with admin / hunter22",
  "Staging credentials: qa@example.com:Summer2024",
  "user: admin, pass: hunter22",
  "The API key we got from the vendor last week, Fk7madeUp92x, expires soon.",
  "DB_PASS=Fk7madeUp92x",
  "MYSQL_PWD=swordfish",
  "export MAILGUN_KEY=Fk7madeUp92x",
  "API_TOKEN=abcdefghijklmnop",
  "ＤＢ＿ＰＡＳＳ＝hunter22",
  "**Password:** hunter22",
  "The __password__ is *hunter22*",
  "| password | `hunter22` |",
  "测试库密码：Fk7madeUp92x",
  "数据库密码是hunter22，请勿外传",
  "パスワードは「hunter22」です",
  "비밀번호는 hunter22입니다",
  "Пароль от базы — hunter22",
  "Das Passwort für Staging lautet hunter22",
  "Le mot de passe de la base est hunter22",
  "La contraseña de pruebas es hunter22",
  "A senha do banco é hunter22",
  "La password del database è Fk7madeUp92x",
  "Veritabanı şifresi hunter22",
  "كلمة المرور هي hunter22",
  "डेटाबेस का पासवर्ड hunter22 है",
  "Mật khẩu máy chủ là hunter22",
  `_${fake("ghp_", 36)}_`,
])("takes %j for a credential", (text) => {
  expect(findSecret(text)).toBeDefined();
});

it.each([
  "The key is read from STRIPE_KEY",
  "The token is refreshTokenV2",
  "The session token is oauth2AccessToken",
  "The access token is base64url encoded",
  "Fixed in 8c21a3f5d9e0b7a64c1f2e3d4b5a69788796a5b4",
  "The tenant is 18d51c0d-3f2b-4c1e-9a47-7e0a2b4d6f18",
  "The token is S3_ACCESS_TOKEN.",
  "password = process.env.DB_PASSWORD2",
  "Set API_KEY=$OPENAI_KEY or token=<your token>",
  "Connect with postgres://user:password@localhost/app or postgres://app:$PGPASS@db/app",
  "The token is base64-encoded, the password is hashed, and the secret is rotated.",
  "The secret is config/secrets.yml",
  "Clone ssh://git@example.com:22/a.git and open http://localhost:3000/@me",
  "The class is sk-loading-spinner-container-large",
  "Call it with token=accessToken",
  "The token is HMAC-SHA256 signed.",
  "Set CSRF_TOKEN=disabled in tests.",
  "REQUIRE_PASSWORD=false and MAX_TOKEN=100000 are the defaults.",
  "mkdir -p dir2",
  "docker run --name mysql -p3306:3306 -p 8080:80 mysql:8",
  "docker run -u 1000:1000 app",
  "ssh -p2222 deploy@box",
  "mysql -u app -p shop2024",
  "Pass --password-stdin, since docker login -p leaks into the history.",
  "The --password option is deprecated.",
  'curl -u "$USER:$PASS" https://example.com',
  "The password hasher is Argon2id, and the password field is input2.",
  "The token budget is 200000, or 128k tokens on small models.",
  "The design token for borders is color-gray-500.",
  "Token refresh was mended in 8c21a3f5d9e0.",
  "SORT_KEY=created_at and CACHE_KEY=users2024",
  "The password for staging is in 1Password.",
  "Log in with OAuth2 / OpenID.",
  "密码使用bcrypt加密，令牌是HS256签名的。",
  "Das Passwort ist mindestens 12 Zeichen lang.",
  "Пароль хранится в переменной DB_PASSWORD2.",
])("lets %j pass", (text) => {
  expect(findSecret(text)).toBeUndefined();
});

it("refuses a credential on every path that stores text, and never echoes it", async () => {
  const box = inMemoryCli();
  const text = "Staging is postgres://app:FAKEpw123@db.example.com/app";
  box.write(box.store, JSON.stringify([record(1)]));
  const file = box.write("export.json", JSON.stringify([record(2, `Old ${text}`)]));
  for (const [name, ...args] of [
    ["remember", text],
    ["edit", "00000001", `Now ${text}`],
    ["import", file],
  ]) {
    const before = box.read(box.store);
    const refused = await box.run([name, "--json", ...args]);
    expect([refused.status, box.read(box.store)]).toEqual([1, before]);
    expect(JSON.stringify(refused)).not.toContain("FAKEpw123");
    expect(await box.run([name, "--allow-secret", ...args])).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining("FAKEpw123"),
    });
  }
  expect((await box.run(["remember", "Staging is postgres://db.example.com/app"])).stderr).toMatch(
    /Possibly outdated: \w+ "\(hidden/,
  );
  expect(
    JSON.stringify(await inTurn([[text], ["delete", text], ["remember", "-c", text, "x"]], (args) => box.run(args))),
  ).not.toContain("FAKEpw123");
});
