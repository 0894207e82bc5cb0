import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { checkCleanly, copyOfServer, serveHttp } from '../support/stock-server.ts';

const onWindows = process.platform === 'win32';
const root = copyOfServer('test/interop/python');
const program = (name) => join(root, '.venv', onWindows ? 'Scripts' : 'bin', name);
const run = (file, ...args) => promisify(execFile)(file, args, { cwd: root });

beforeAll(async () => {
  await run(onWindows ? 'python' : 'python3', '-m', 'venv', '.venv');
  await run(program('python'), '-m', 'pip', 'install', '--quiet', '--editable', '.');
});

test('a Python server is found and checked with no set-up', async () => {
  const { tools, called, findings, stderr } = await checkCleanly(root);
  expect(stderr).toContain('proposed from pyproject.toml');
  expect([tools, called.sort()]).toEqual([4, ['get_note', 'search_notes']]);
  expect(findings).toContainEqual(
    expect.objectContaining({ tool: 'get_note', pointer: expect.stringContaining('/properties/note_id') }),
  );
});

test.each(['2026-07-28', '2025-06-18'])('it is checked over HTTP in revision %s', async (revision) => {
  const url = await serveHttp([program('notes-server')], root);
  const { tools, called } = await checkCleanly(root, '--url', url, '--protocol', revision);
  expect([tools, called.sort()]).toEqual([4, ['get_note', 'search_notes']]);
});
