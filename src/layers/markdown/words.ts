/** Labels that qualify the rule above them, as in "Why: ...". */
export const qualifyingLabel =
  /^(?:why|reasons?|rationale|because|applies(?: to| when)?|how to apply|scope|exceptions?|(?:checked|enforced|verified) by)$/i;

export const pointsForward = /\b(?:following|below|these)\b/i;

/** A text with none of these is probably not English, so our word lists cannot tell whether it forbids. */
export const commonEnglish = /\b(?:the|an?|is|are|to|of|and|in|on|for|with|that|this|it|we|uses?)\b/i;
