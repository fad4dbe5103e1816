/** Prints a Markdown table, ready for docs/reference/benchmarks.md. */
export const table = (title, header, rows) => {
  const shown = (cell) => (typeof cell !== "number" ? cell : Number.isNaN(cell) ? "-" : cell.toFixed(2));
  const cells = [header, ...rows].map((row) => row.map(shown));
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const lines = cells.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
  console.log([`\n${title}\n`, ...lines].join("\n"));
};
