// `tsc --strict` for the files named, which prints the errors in this folder: the client's and those in our declarations.
// tsc would spend most of its time checking the declarations of Effect and Node, and `skipLibCheck` would skip ours too.
const { resolve, sep } = require("node:path");
const ts = require("typescript");

const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
const { options, fileNames } = ts.parseCommandLine([...flags, ...process.argv.slice(2)]);
const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors };
const program = ts.createProgram(fileNames, options, host);
const ours = program.getSourceFiles().filter(({ fileName }) => resolve(fileName).startsWith(process.cwd() + sep));
const errors = ours.flatMap((file) => [...ts.getPreEmitDiagnostics(program, file), ...program.emit(file).diagnostics]);
process.stdout.write(ts.formatDiagnostics(errors, host));
