const x = (precision) => 60 + precision * 600;
const y = (found) => 340 - found * 375;
const ticks = [0, 0.2, 0.4, 0.6, 0.8];

/** Found against precision. An engine's two points are joined: filled for the first group, hollow for the second. */
export const chart = (points) => {
  const groups = [...new Set(points.map(({ group }) => group))];
  const dot = (cx, cy, colour, filled) =>
    `<circle cx="${cx.toFixed(1)}" cy="${cy.toFixed(1)}" r="6" stroke="${colour}" stroke-width="2" fill="${filled ? colour : "#fff"}"/>`;
  const marks = points
    .filter(({ group }) => group === groups[0])
    .map((first) => {
      const second = points.findLast(({ name }) => name === first.name);
      const colour = ["strict", "adaptive"].includes(first.name) ? "#0b62c4" : "#666";
      const [from, to] = [first, second].map(({ precision, found }) => [x(precision), y(found)]);
      return [
        `<path d="M${from.map(Math.round)}L${to.map(Math.round)}" stroke="${colour}" opacity=".4"/>`,
        dot(...from, colour, true),
        dot(...to, colour, false),
        `<text x="${Math.round(from[0] + 12)}" y="${Math.round(from[1] + 4)}" fill="${colour}">${first.name}</text>`,
      ];
    });
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 580 395" width="580" font-family="sans-serif" font-size="13">',
    "<title>Found against precision</title>",
    '<rect width="580" height="395" fill="#fff"/>',
    ...ticks.flatMap((tick) => [
      `<path d="M${x(tick)} ${y(0)}V${y(0.8)}M${x(0)} ${y(tick)}H${x(0.8)}" stroke="#e4e4e4"/>`,
      `<text x="${x(tick)}" y="358" text-anchor="middle">${tick}</text>`,
      `<text x="52" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`,
    ]),
    '<text x="300" y="383" text-anchor="middle">precision: the share of injected memories that were of use</text>',
    '<text transform="translate(18 190) rotate(-90)" text-anchor="middle">found: the share of needed memories</text>',
    ...groups.map(
      (group, at) => `${dot(70 + at * 150, 18, "#222", at === 0)}<text x="${82 + at * 150}" y="22">${group}</text>`,
    ),
    ...marks.flat(),
    "</svg>\n",
  ].join("\n");
};
