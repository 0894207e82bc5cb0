import { createHash } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { readTextIfPresent } from './files.ts';
import { writeText } from './write.ts';

/** A file for each secret, so that two runs at once cannot lose each other's. */
function fileFor(key: string): string {
  const name = createHash('sha256').update(key).digest('hex').slice(0, 32);
  return join(envPaths('mcp-assay', { suffix: '' }).config, 'secrets', name);
}

export function readSecret(key: string): Promise<string | undefined> {
  return readTextIfPresent(fileFor(key));
}

/** The terminal's stand-in for the editor's SecretStorage: outside any workspace, for the owner only. */
export async function storeSecret(key: string, value: string | undefined): Promise<void> {
  const file = fileFor(key);
  if (value === undefined) return rm(file, { force: true });
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeText(file, value, { mode: 0o600 });
}
