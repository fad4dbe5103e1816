import * as Either from "effect/Either";
import { closest } from "fastest-levenshtein";
import { UnknownCategory } from "../errors.js";
import { type Category, categories } from "../memory.js";
import { preview } from "../text/secrets.js";
import { categoryWords } from "./data/category-words.js";

/** A category's name without case or separators: "coding-style" and "codingStyle" give the same. */
export const categoryKey = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

const byKey = new Map(categories.map((category) => [categoryKey(category), category]));

export const knownCategory = (name: string): Category | undefined => byKey.get(categoryKey(name));

export const parseCategory = (name: string): Either.Either<Category, UnknownCategory> =>
  Either.fromNullable(
    knownCategory(name),
    () =>
      new UnknownCategory({
        category: preview(name),
        nearest:
          categories.find((known) => categoryKey(known).includes(categoryKey(name))) ??
          closest(name.slice(0, 40), categories),
      }),
  );

export const inferCategory = (content: string): Category =>
  categoryWords.find(([, words]) => words.test(content))?.[0] ?? "project";
