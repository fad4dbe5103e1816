/** Light stemming outside English: the longest listed ending goes, when enough of the word is left. */
export const endings: ReadonlyArray<RegExp> = [
  // Korean particles and the common forms of 하다 and 되다
  /(?<=^[가-힣]{2,}?)들?(?:에서는|에서|에게|에는|으로|부터|까지|처럼|보다|마다|이나|이다|입니다|[하되할해했된한합됩됐][가-힣]{0,4}|[은는이가을를의에로와과도만])$/,
  /(?<=^[가-힣])[은는을를]$/,
  // Russian and Ukrainian cases and verb forms, with й folded to и
  /(?<=^[а-я]{3,}?)(?:иями|ями|ами|ого|его|ому|ему|ыми|ими|ует|уют|ать|ять|ить|еть|[аяе]ет|[ая]ют|[ая]ем|ия|ию|ии|ие|ои|еи|ыи|ая|яя|ое|ее|ые|ую|ов|ев|ам|ям|ах|ях|ом|ем|ым|им|ых|их|ит|ят|[аеиоуыьюяі])(?:ся|сь)?$/,
  // Greek cases
  /(?<=^[α-ω]{3,}?)(?:ους|ος|ου|ων|ες|ης|ας|οι|[αεηιο])$/,
  // The Arabic article
  /^(?:[وبكف]?ال|لل)(?=...)/,
];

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

const grammar = `
a about above across after again against ago all almost along already also although always am among an and another any
anybody anymore anyone anything anyway anywhere are aren around as at away back be became because become been before
behind being below besides between both but by can cannot cant could couldn did didn didnt do does doesn doesnt doing
don done dont down during each eg either else enough etc even ever every everybody everyone everything everywhere few for
from further had hadn has hasn have haven having he her here hers him his how however i ie if im in inside instead into
is isn isnt it its itself ive just least less lets many may me might mine more most much must my myself neither never no
nobody none nor not nothing now of off often on once one ones only onto or other others otherwise our ours out over own
per rather same several shall she should shouldn since so some somebody somehow someone something sometimes somewhere
soon still such than that thats the their theirs them themselves then there theres these they this those though through
thus till to too toward towards under unless until up upon us very via vs was wasn we were weren what whatever whats when
whenever where wherever whether which while who whoever whole whom whose why will with within without won wont would
wouldn yet you your yours yourself`;

const chatFiller = `
able actually ahead alright awesome bad basically best better bit btw came come comes coming continue cool currently
exactly explain fine gave get gets getting give given gives go goes going gone gonna good got great guess happen
happened happening happens hello help hey hi hmm idea kind kinda know let lgtm like little lol look looked looking looks
lot lots made make makes making maybe mean means meant need needed needs nice nope oh ok okay perfect please pls pretty
probably proceed project projects put puts quick quickly quite really right said say says see seem seemed seems seen
sorry sounds stuff supposed sure take takes taking tell thank thanks thing things think thought thx today told took tried
try trying use used uses using wanna want wanted wants way ways well went wonder wondering yeah yep yes`;

// Verbs and adjectives that nearly every request to a coding agent has, whatever it is about.
const taskWords = `
add added adding adds belong belongs called change changed changes changing correctly current existing implement keep
keeping keeps kept lives new possible properly ran run running runs stay stays usually`;

// Words that are also English technical terms (man, mit, bin, todo, os, dos, jest, proc) are left out. Accents are folded away, й too.
const otherLanguages = `
aber alle als auch auf aus bei beim bitte danke dann darf das dass dem den denn der des die diese dieser dieses doch
durch ein eine einem einen einer eines er es etwas fur gibt habe haben hallo hat ich ihr immer ist ja jede jeder kann kannst
kein keine konnen mal mehr mein meine mich mir muss mussen nach nein nicht nie noch nur ob oder ohne schon sehr sein
sich sie sind soll sollen uber um und uns unser unsere vom von vor wann warum weil welche welcher wenn wer werden wie
wir wird wo wurde zu zum zur
al algo aqui cada como con cual cuando cuanto de debe del desde donde el ella en entre esa ese eso esta estan estas este
esto estos favor gracias hace hacer hasta hay hola la las le lo los mas mi muy necesito ni nos nunca para pero por porque puede
puedo que quien quiero se ser si siempre sin sobre solo son su sus tambien tengo tiene un una uno ya yo
au aux avec bonjour ce ces cette dans doit du elle est et etre faire faut il ils je les mais merci ne nous ou par pas
peut pour pourquoi quand quel quelle qui sont sur tous tout une vous
ao da em foi isso nao na obrigado onde pelo sao uma voce che degli della delle di gli grazie nel nella non perche sono
ainda aos apenas ate dele ela ele essa esse estao isto mais mesmo meu minha muito nas pela pode quando sem seu sua tambem tem
ancora anche alla che chi cosa dalla dei deve dove essere molto piu puo quello questa questo sul sulla tutti
aussi cela cet comme donc encore leur mon notre peux sans ses suis tres votre
ama bir bu cok daha degil gibi hic icin ile kadar lutfen misin nasil neden olan olarak sonra su ve veya yok
aan bij deze dit een geen het hoe maar moet naar niet nog ook van voor waarom wat wel worden wordt zijn
att av det eller fran ikke inte jag och og pa ska som varfor vara
ale byc czy dla dlaczego jak jako jsou juz ktora ktore ktory musi nebo neni oraz prosze przez sie tego tylko zeby
acest aceasta dar daca este fie nu pentru sunt trebuie
adalah akan atau bagaimana belum bisa dalam dan dari dengan harus ini itu jangan juga kami kenapa kita oleh pada saya
sudah tidak tolong untuk yang
bi cac cai chi cho chua chung co cua cung đa đang đay đe đen đeu đi đo đuoc gi giup hay hoac khi khong lai ma mot nao nay
neu nhu nhung nua phai rat roi sao thi toi trong tren tu va vao vay vi voi
але бути він вона для коли має може треба це цеи чи чому що як якщо від та і
αλλα απο αυτο για γιατι δεν ειναι ενα η θα και με μια να ο οι που πως σε στη στην στο τα τη την της το τον του των
أن ان التي الذي او أو إلى الي بعد ذلك غير قبل كان كل لا لم لماذا ليس مع هو هي يجب
از است این با باید برای به چرا در را شود که می نمی نیست و یک
אבל או אם גם הוא היא כל לא למה עם צריך
एक कर करें कि क्यों चाहिए था नहीं ने भी लिए वह हो होता
এই একটি এবং করে কি কেন জন্য থেকে না হবে হয়
а без бы был была были было быть в вам вас ведь во вот все всегда вы где да даваи для до его ее если есть еще же за
зачем здесь и из или им их к как какая какие какои когда кто куда ли меня мне мы можно мои на надо нам нас наш не нет
нельзя никогда но нужно о об он она они от очень по под пожалуиста после почему при привет про с сеичас сколько со
спасибо так там то только тут ты у уже через что чтобы это эта этот я
그 그리고 이 저 것 수 때 좀 왜 뭐 뭐야 뭐예요 아직 어떻게 어디 언제 우리 있다 없다 한다 하는 해줘 주세요 있어 있나요 합니다 감사합니다 안녕하세요
في من على الى عن هذا هذه ما هل كيف של את על זה איך מה का की के को में से है हैं और पर यह क्या कैसे
ที่ และ ของ ใน การ เป็น ได้ ให้ ไม่ จะ มี ต้อง ครับ ค่ะ`;

export const stopWords: ReadonlySet<string> = new Set(
  `${grammar} ${chatFiller} ${taskWords} ${otherLanguages}`.trim().split(/\s+/),
);

/** Function words of Chinese and Japanese. They split a run of characters, as a space would. */
export const unspacedStopWords =
  /为什么|怎么样|是不是|有没有|什么|怎么|如何|哪里|哪个|哪些|多少|可以|需要|应该|必须|一个|一下|我们|你们|这个|那个|这些|没有|不要|不能|已经|现在|今天|还是|或者|但是|因为|所以|如果|时候|使用|项目|谢谢|你好|帮我|请问|プロジェクト|今日|場合|必要|[的了是吗呢吧啊把被和与我你他她它这那都也就很又给在]/g;

/** Stop words that name a language or an HTTP method when written just so, or are an acronym, as DI and ES are. */
export const properNames: ReadonlySet<string> = new Set([
  "Go",
  "GET",
  "PUT",
  ...(otherLanguages.toUpperCase().match(/\b[A-Z]{2,3}\b/g) ?? []),
]);

export const goAsVerb = /\bGo(?= (?:ahead|back|for|on|over|through|to|with)\b)/g;

/** Keywords in "the work queue", but a sentence that has no others only says that the last try failed. */
export const complaintWords: ReadonlySet<string> = new Set(
  `break broke broken fail failed failing fails fix fixed issue luck problem redo result retry time work worked working
  works worse wrong`.split(/\s+/),
);
