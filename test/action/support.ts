import { pathToFileURL } from 'node:url';
import { ORCHARD } from '../corpus/support.ts';

/** The orchard, as a file of the repository under test. It notes its environment and arguments in seen.json. */
export const SERVER = `import { writeFileSync } from 'node:fs';
writeFileSync('seen.json', JSON.stringify({ env: process.env, args: process.argv.slice(2), pid: process.pid }));
process.argv[1] = ${JSON.stringify(ORCHARD)};
await import(${JSON.stringify(pathToFileURL(ORCHARD))});`;

export const afterBuild = (step) => step !== 'build';
