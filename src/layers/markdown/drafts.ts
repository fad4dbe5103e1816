import { cuesOf } from "../../schema/memory/cues.js";
import { type Draft, leadInWarning, proposalLimits } from "../../schema/proposals.js";
import { preview } from "../../schema/text/secrets.js";
import { oneLine, truncate } from "../../schema/text/text.js";
import { type Placement, rulesIn } from "./parse.js";

/** Notes are written to last, so every rule is proposed, whatever its wording. `bare` is the text without its headings. */
export const draftsIn = (
  markdown: string,
  place: Placement,
): ReadonlyArray<{ readonly draft: Draft; readonly bare: string }> =>
  rulesIn(markdown, place)
    .filter(({ problem }) => problem === undefined)
    .map(({ rule: { text, doubtfulLeadIn }, memory: { fields } }) => ({
      bare: text,
      draft: {
        content: fields.content,
        category: fields.category,
        source: "explicit-user",
        evidence: truncate(
          oneLine(place.file ? `${truncate(text, 60)} (${place.file})` : text),
          proposalLimits.evidence,
        ),
        warnings: doubtfulLeadIn ? [leadInWarning(preview(doubtfulLeadIn))] : [],
        ...cuesOf(fields),
      },
    }));
