// npm test, npm run test:interop and npm run test:desktop. Ends with the line "N passed, N failed".
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installAndBuild, node, npm } from './setup.mjs';

const suite = process.argv[2];
installAndBuild();

const staticChecks = suite ? [] : ['lint', 'typecheck'];
const failedChecks = staticChecks.filter((script) => npm('run', '--silent', script) !== 0);

const scratch = mkdtempSync(join(tmpdir(), 'mcp-assay-test-'));
const reportFile = join(scratch, 'report.json');
const status = node([
  'node_modules/vitest/vitest.mjs',
  'run',
  ...(suite ? [suite] : ['core', 'editor']).map((name) => `--project=${name}`),
  '--reporter=default',
  '--reporter=json',
  `--outputFile.json=${reportFile}`,
]);
const report = existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, 'utf8')) : {};
rmSync(scratch, { recursive: true });

// A file that fails to load, or a crashed runner, has no failed test to count.
const failed = Math.max(report.numFailedTests ?? 0, status === 0 ? 0 : 1) + failedChecks.length;
const skipped = report.numPendingTests ? `, ${report.numPendingTests} skipped` : '';
for (const script of failedChecks) console.log(`npm run ${script} failed; see above.`);
console.log(`${report.numPassedTests ?? 0} passed, ${failed} failed${skipped}`);
process.exit(failed === 0 ? 0 : 1);
