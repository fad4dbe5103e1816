import type { Category } from "../../memory.js";
import { anyOf } from "../../text/data/any-of.js";

/** Words that mean something else beside certain neighbours. */
const except = (words: string, { after, before }: { readonly after?: string; readonly before?: string }): string =>
  (after === undefined ? "" : `(?<!\\b${anyOf(after)}[ -])`) +
  anyOf(words) +
  (before === undefined ? "" : `(?![ -]${anyOf(before)}\\b)`);

/** As a flag, a call, a part of a path or a code span of its own, a word is a name. No groups: callers split on it. */
const inProse = (...words: ReadonlyArray<string>): RegExp =>
  new RegExp(`\\b(?<!--|\\w[.:]|\`(?=[\\w-]{1,20}\`)(?!todo))(?:${words.join("|")})\\b(?!\\(\\)|=)`, "i");

/** A topic is the same in code as in prose. */
const anywhere = (...words: ReadonlyArray<string>): RegExp => new RegExp(`\\b(?:${words.join("|")})\\b`, "i");

/** First match wins. */
export const categoryWords: ReadonlyArray<readonly [Category, RegExp]> = [
  [
    "bugFix",
    inProse(
      anyOf(`
        buggy, (?:bug|hot)fix(?:e[sd])?, fix(?:es)?, flak(?:y|iness), workarounds?, known issues?, root cause,
        race conditions?, deadlock(?:s|ed)?`),
      except("fixed(?!-(?!up))", {
        after:
          "an?(?! fixed (?:bug|issue)), position:?, uses?, using, ha(?:s|ve)(?= fixed \\w+s\\b), stays?, remains?, keeps?, kept",
        before: `
          width, height, size, sized, length, point, position(?:ing)?, precision, rate, price, fee, cost, interval,
          delay, seed, order, number, amount, set, list, value, (?:port|width|height|size|seed|value|window|id)s?,
          header, layout, timestamps?, clock, schedule, at \\d+\\w*, to (?:\\d+\\w*|the (?:top|bottom|left|right))`,
      }),
      except("bugs?", { before: "tracker, bounty, (?:report )?templates?" }),
      except("regressions?", { after: "linear, logistic, ridge, lasso, polynomial", before: "models?, coefficients?" }),
      except("fail(?:ures?|ed|ing|s)", { before: "fast, closed, open, over" }),
      except("flakes?(?!\\.(?:nix|lock))", { after: "nix", before: "inputs?, outputs?" }),
      except("crash(?:e[sd])?", { before: "course, report(?:s|er|ing)" }),
    ),
  ],
  [
    "refactor",
    anywhere(
      anyOf("refactor(?:s|ed|ing)?, migrat(?:e[sd]?|ing|ions?), rewrote"),
      except("rewrit(?:es?|ing|ten)", {
        after: "url, path, nginx, apache, proxy",
        before: "rules?, (?:git |the )?history, urls?",
      }),
    ),
  ],
  [
    "todo",
    inProse(
      anyOf("unresolved(?! (?:imports?|promises?|symbols?|references?)), postponed, on hold, still needs?, not yet"),
      except("to-?dos?", { before: "apps?, components?" }),
      except("follow[ -]?ups?", { before: "e?mails?, messages?, questions?, prompts?, requests?" }),
      except("later", {
        after: "or, and, an?, the, no, any, (?:m?s|second|minute|hour|day|week|year|tick|frame|step|line)s?",
        before: "than, (?:version|one|step|stage|call|rule|value|layer|key|file|run|request|item)s?, entries, wins?",
      }),
      except("defer(?:s|red)?", {
        after:
          "use[sd]?, using, with, without, an?, the, go, go's, async (?:or|and), script, via, initially, prefer, avoid",
        before: `
          (?:statement|call|keyword|attribute|function|block|constraint|object|promise|script|import|value)s?, func,
          loading, rendering, shading, runs?, inside, in (?:a )?loops?, \\w+[.(]\\w*, to (?:the )?(?:user|caller|server)`,
      }),
      except("parked", { after: "threads? (?:is|are)", before: "domains?, threads?" }),
      except("backlog", { after: "listen, tcp, socket, queue, connection", before: "size" }),
    ),
  ],
  [
    "architecture",
    anywhere(
      anyOf("architectural, middlewares?, providers?, databases?, storage, schemas?, abstractions?"),
      anyOf("microservices?, monorepo, monolith"),
      except("architectures?", { after: "cpu, processor, arm(?:64)?, amd64, x86(?:_64)?, x64" }),
      except("adapters?", { after: "power, usb, network, hdmi" }),
    ),
  ],
  [
    "codingStyle",
    anywhere(
      anyOf(`
        conventions?, naming, (?:camel|snake|kebab|pascal)[ _-]?case, lint(?:s|ers?|ing)?, eslint, prettier,
        indent(?:s|ed|ation)?, semicolons?, (?:single|double) quotes, formatt(?:ing|ed|ers?)`),
      except("(?<!(?<!code|coding)-)styles?", { after: "font, map, art", before: "sheets?, attributes?, tags?" }),
      except("(?<!--)formats?", {
        after: "file, wire, binary, image, audio, video, output, export, archive, disk, json, csv, pdf, parquet",
        before: "(?:the )?(?:disk|drive|partition)s?",
      }),
    ),
  ],
];
