// npm test, and npm run test:editor, test:interop and test:desktop. Ends with the line "N passed, N failed".
import { exec } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installAndBuild, node, root } from './setup.mjs';

const suite = process.argv[2];
installAndBuild();

/** Prints a script's output, and yields its name if it fails. */
const check = (script) =>
  new Promise((resolve) =>
    exec(`npm run --silent ${script}`, { cwd: root }, (error, stdout, stderr) => {
      process.stdout.write(stdout + stderr);
      resolve(error ? [script] : []);
    }),
  );
// They run beside the tests, whose set-up leaves a core idle.
const checks = Promise.all((suite ? [] : ['lint', 'typecheck']).map(check));

const scratch = mkdtempSync(join(tmpdir(), 'mcp-assay-test-'));
const reportFile = join(scratch, 'report.json');
const status = node([
  'node_modules/vitest/vitest.mjs',
  'run',
  ...(suite ? [suite] : ['acceptance', 'browser', 'core']).map((name) => `--project=${name}`),
  '--reporter=default',
  '--reporter=json',
  `--outputFile.json=${reportFile}`,
]);
const report = existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, 'utf8')) : {};
rmSync(scratch, { recursive: true });
const failedChecks = (await checks).flat();

// A file that fails to load, or a crashed runner, has no failed test to count.
const failed = Math.max(report.numFailedTests ?? 0, status === 0 ? 0 : 1) + failedChecks.length;
const skipped = report.numPendingTests ? `, ${report.numPendingTests} skipped` : '';
for (const script of failedChecks) console.log(`npm run ${script} failed; see above.`);
console.log(`${report.numPassedTests ?? 0} passed, ${failed} failed${skipped}`);
process.exit(failed === 0 ? 0 : 1);
