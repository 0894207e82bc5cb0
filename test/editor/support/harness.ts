import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect } from 'vitest';
import { writeJson } from './folders.ts';

/** An empty extension that carries the host suite, so that the product itself loads from the .vsix. */
export async function buildHarness(scratch) {
  const folder = join(scratch, 'harness');
  const suite = join(folder, 'suite.js');
  const resultsFile = join(scratch, 'results.json');
  const entryPoints = [join(import.meta.dirname, '../host-suite.ts')];
  await build({ entryPoints, outfile: suite, bundle: true, platform: 'node', external: ['vscode'] });
  const identity = { name: 'harness', publisher: 'test', version: '0.0.0' };
  writeJson(join(folder, 'package.json'), { ...identity, engines: { vscode: '^1.110.0' }, main: 'suite.js' });
  return {
    folder,
    suite,
    env: { HOST_SUITE_RESULTS: resultsFile },
    // The exit code is no proof: it is 0 when the extension host is killed.
    expectAllPassed() {
      const results = Object.entries(JSON.parse(readFileSync(resultsFile, 'utf8')));
      expect(results.length).toBeGreaterThan(0);
      expect(results.filter(([, result]) => result !== 'passed')).toEqual([]);
    },
  };
}
