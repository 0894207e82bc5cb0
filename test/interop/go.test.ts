import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { checkCleanly, copyOfServer, serveHttp } from '../support/stock-server.ts';

const root = copyOfServer('test/interop/go');
const binary = join(root, process.platform === 'win32' ? 'inventory.exe' : 'inventory');

beforeAll(() => promisify(execFile)('go', ['build', '-o', binary], { cwd: root }));

test('a Go server is found and checked with no set-up', async () => {
  const { tools, called, findings, stderr } = await checkCleanly(root);
  expect(stderr).toContain('proposed from go.mod');
  expect([tools, called.sort()]).toEqual([3, ['get_item', 'search_items']]);
  expect(findings).toContainEqual(
    expect.objectContaining({ tool: 'adjust_stock', pointer: expect.stringContaining('/properties/delta') }),
  );
});

test('it is checked over HTTP', async () => {
  const { tools, called } = await checkCleanly(root, '--url', await serveHttp([binary], root));
  expect([tools, called.sort()]).toEqual([3, ['get_item', 'search_items']]);
});
