import { join } from 'node:path';
import { messageOf } from '../../formats/errors.ts';
import { isObject, member } from '../../formats/json.ts';
import { JsoncFile } from '../../locate/jsonc.ts';
import { readTextIfPresent } from '../files.ts';
import { hideCredentials } from '../secrets.ts';
import { DISCOVERY_FILES, type Discovery } from './listing.ts';

export { DISCOVERY_FILES, type Discovery, type FileProblem, type ListedServer } from './listing.ts';

/** The servers that a workspace declares or seems to hold. Only reads: nothing is run or asked. */
export async function discoverServers(root: string): Promise<Discovery> {
  const found: Discovery = { servers: [], proposals: [], problems: [] };
  for (const file of DISCOVERY_FILES.slice(0, 5)) {
    try {
      const text = await readTextIfPresent(join(root, file), file);
      if (text === undefined) continue;
      const jsonc = new JsoncFile(file, text);
      const key = member(jsonc.strictValue(), 'servers') ? 'servers' : 'mcpServers';
      for (const [name, entry] of Object.entries(member(jsonc.value, key) ?? {})) {
        if (!isObject(entry)) continue;
        const words = [entry.command ?? entry.url, entry.args ?? []].flat().map(String);
        const summary = hideCredentials(words).join(' ');
        const location = jsonc.locate([key, name]);
        found.servers.push({ id: `${file}#${name}`, name, location, summary, own: true, sandboxed: false });
      }
    } catch (error) {
      found.problems.push({ file, message: messageOf(error) });
    }
  }
  return found;
}
