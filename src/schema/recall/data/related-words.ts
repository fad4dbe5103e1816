const groups = (text: string): ReadonlyArray<ReadonlyArray<string>> =>
  text.split(/[,\n]/).map((group) => group.trim().split(" "));

/** Short forms and other spellings of one word, which stands first. They are one keyword. */
export const spellings: ReadonlyArray<ReadonlyArray<string>> = groups(`database db, repository repo
config configuration configure cfg, environment env, production prod, dependency dep, docs documentation doc
kubernetes k8s, postgres postgresql, directory dir folder, variable var, parameter param, argument arg, message msg
library lib, package pkg, command cmd, application app, color colour, behavior behaviour, license licence, index indices
write wrote written, build built, send sent, break broke broken, hide hidden, pay paid, choose chose chosen`);

/** Words that developers use for the same thing. Adaptive matching counts them, for less than the word itself. */
export const relatedWords: ReadonlyArray<ReadonlyArray<string>> = groups(`auth authentication login signin logout
deploy release ship publish rollout, rollback revert undo, delete remove drop purge, upgrade bump update
install setup, dependency package library, database sql schema, migration column, endpoint route api
secret credential password, permission role access authorization, config setting preference option, flag toggle
slow performance latency, hang stuck freeze deadlock, crash panic segfault, error exception failure
flaky intermittent, throttle ratelimit, cron schedule nightly, job queue worker, email mail smtp
image photo picture, translation i18n locale localization language, payment billing invoice checkout
price money currency, timezone utc, mobile phone ios android, ci pipeline, pr pullrequest review
mock stub fake, fixture seed, backup snapshot restore, docker container, monitor alert metric, css style
tls ssl certificate https, frontend ui, duplicate twice, lint format, encoding charset unicode`);
