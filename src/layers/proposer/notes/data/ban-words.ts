export const forbids = /\b(?:never|not|no|don['’]t|avoid|banned|forbidden|prohibited|disallowed|deprecated)\b/i;

export const pointsForward = /\b(?:following|below|these)\b/i;
