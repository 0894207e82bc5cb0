// One part, in a process of its own. Each row goes to main.ts as soon as it is measured.
import { writeSync } from 'node:fs';
import { messageOf } from '../server/src/formats/errors.ts';
import { PARTS } from './parts.ts';
import type { Folders, Row } from './row.ts';

export type PartMessage = { row: Row } | { failure: string };

const send = (message: PartMessage): unknown => writeSync(3, `${JSON.stringify(message)}\n`);
const [name, folders] = process.argv.slice(2);
// So that the handlers of `exit` end the editor and remove the scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
try {
  const measure = await PARTS[name!]!.load();
  for await (const row of measure(JSON.parse(folders!) as Folders)) send({ row });
} catch (error) {
  send({ failure: messageOf(error) });
}
process.exit();
