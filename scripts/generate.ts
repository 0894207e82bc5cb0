// npm run generate: writes the rule pages and the JSON Schemas.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GENERATED_FOLDERS, generatedFiles } from './generated.ts';

const root = join(import.meta.dirname, '..');
const files = generatedFiles();
for (const folder of GENERATED_FOLDERS) {
  rmSync(join(root, folder), { recursive: true, force: true });
  mkdirSync(join(root, folder), { recursive: true });
}
for (const [path, text] of files) writeFileSync(join(root, path), text);
