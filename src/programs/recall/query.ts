import { complaintWords } from "../../schema/recall/data/stop-words.js";
import { keywordsOf } from "../../schema/recall/keywords.js";
import { notification, taskLabel } from "../../schema/transcripts/data/noise.js";

const shortRemark = 120;

const isComplaint = (text: string): boolean =>
  text.length <= shortRemark &&
  text.trim().split(/\s+/).length > 2 &&
  keywordsOf(text).every(({ word }) => complaintWords.has(word));

/** The part of a prompt that says what the work is about, which is nothing in a host's report or in "still broken, try again". */
export const queryOf = (prompt: string): string =>
  notification.test(prompt) || isComplaint(prompt) ? "" : prompt.replace(taskLabel, "");
