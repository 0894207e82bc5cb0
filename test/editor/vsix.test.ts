import { readFileSync } from 'node:fs';
import { readZip } from '@vscode/vsce/out/zip.js';
import { expect, inject, test } from 'vitest';

const ALLOWED = [
  /^(extension\.vsixmanifest|\[content_types\]\.xml)$/,
  /^extension\/(package\.json|readme\.md|changelog\.md|license\.txt)$/,
  /^extension\/dist\/[\w./-]+\.(c?js|css|ttf)$/,
  /^extension\/media\/(icon\.png|[\w.-]+\.(svg|json)|walkthrough\/\w+\.md)$/,
  /^extension\/docs\/rules\/[\w-]+\.md$/,
];

test('the .vsix is under 3 MB and holds only bundles and assets', async () => {
  expect(readFileSync(inject('vsix')).length).toBeLessThan(3_000_000);
  const files = [...(await readZip(inject('vsix'), () => true)).keys()];
  expect(files.filter((file) => !ALLOWED.some((pattern) => pattern.test(file)))).toEqual([]);
  const needed = ['extension.cjs', 'cli.js', 'worker.js', 'webview/inspector.js', 'webview/inspector.css'];
  expect(files).toEqual(expect.arrayContaining(needed.map((file) => `extension/dist/${file}`)));
});
