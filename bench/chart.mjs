const x = (tokens) => Math.round(60 + (Math.log10(tokens) - 2) * 240);
const y = (found) => Math.round(330 - found * 300);
const colours = { "with cues": "#0b62c4", bare: "#b3590a", "all the notes": "#444" };

/** Found against tokens: a line through each kind's budgets, and one point for all the notes. */
export const chart = (points) => {
  const marks = Object.entries(colours).flatMap(([mode, colour]) => {
    const own = points.filter((point) => point.mode === mode);
    const last = own.at(-1);
    const labelBy = mode === "bare" ? 20 : -11;
    return [
      `<polyline points="${own.map(({ tokens, found }) => `${x(tokens)},${y(found)}`).join(" ")}" fill="none" stroke="${colour}"/>`,
      ...own.flatMap(({ budget, tokens, found }) => [
        `<circle cx="${x(tokens)}" cy="${y(found)}" r="5" fill="${colour}"/>`,
        `<text x="${x(tokens)}" y="${y(found) + labelBy}" text-anchor="middle" fill="${colour}">${budget}</text>`,
      ]),
      `<text x="${x(last.tokens) + 12}" y="${y(last.found) + 4}" fill="${colour}">${mode}</text>`,
    ];
  });
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 385" width="640" font-family="sans-serif" font-size="13">',
    "<title>Needed memories found against tokens a task, at four budgets and for all the notes</title>",
    '<rect width="640" height="385" fill="#fff"/>',
    ...[100, 300, 1000, 3000, 10_000].flatMap((tokens) => [
      `<path d="M${x(tokens)} ${y(0)}V${y(1)}" stroke="#e4e4e4"/>`,
      `<text x="${x(tokens)}" y="348" text-anchor="middle">${tokens.toLocaleString("en")}</text>`,
    ]),
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((found) => [
      `<path d="M${x(100)} ${y(found)}H${x(10_000)}" stroke="#e4e4e4"/>`,
      `<text x="52" y="${y(found) + 4}" text-anchor="end">${found * 100}%</text>`,
    ]),
    '<text x="300" y="373" text-anchor="middle">tokens a task, on a log scale; each point is labelled with its budget</text>',
    '<text transform="translate(13 180) rotate(-90)" text-anchor="middle">needed memories found</text>',
    ...marks,
    "</svg>\n",
  ].join("\n");
};
