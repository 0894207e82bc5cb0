import { CASE_FILES, PROBE_MANIFEST_FILE, SHARED_FOLDER } from '../../../server/src/formats/names.ts';
import { DISCOVERY_FILES } from '../../../server/src/workspace/discovery/listing.ts';
import { NOT_WATCHED, WATCHED_FILE } from '../../../server/src/workspace/watched-files.ts';

/** `server`: its code or its settings. */
export type Role = 'cases' | 'manifest' | 'server';

/** What a file is to the jobs, if anything. It is named as findings name it. */
export function roleOf(file: string): Role | undefined {
  if (file === PROBE_MANIFEST_FILE) return 'manifest';
  if (DISCOVERY_FILES.includes(file) || /^\.env(\.[^/]+)?$/.test(file)) return 'server';
  const folders = file.split('/').slice(0, -1);
  if (CASE_FILES.some((name) => file.endsWith(name.slice(1))))
    return folders.some((name) => /^(\..*|node_modules|venv)$/.test(name)) ? undefined : 'cases';
  if (folders[0] === SHARED_FOLDER) return undefined;
  return WATCHED_FILE.test(file) && !folders.some((name) => NOT_WATCHED.test(name)) ? 'server' : undefined;
}
