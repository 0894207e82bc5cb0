import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { check } from '../../server/src/jobs/check.ts';
import { probe } from '../../server/src/jobs/probe.ts';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { PROBE_RULES } from '../../server/src/probe/rules/index.ts';
import { isRunning } from '../mcp/support.ts';

export const orchard = (...modes) => ({
  command: [process.execPath, join(import.meta.dirname, 'fixtures/orchard.mjs'), ...modes],
});

const nobody = {
  confirm: async () => undefined,
  checklist: async () => undefined,
  readSecret: async () => undefined,
};
const ids = new Set(PROBE_RULES.map(({ id }) => id));

/** Runs a job in a folder of its own, and sees that no process outlives it. `found` leaves out the lint findings. */
export async function assay(server, { full = false, host = {}, files = {}, ...request } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'mcp assay '));
  const read = (name) => (existsSync(join(root, name)) ? readFileSync(join(root, name), 'utf8') : '');
  writeFileSync(join(root, '.env'), `CALL_LOG='${join(root, 'calls')}'`);
  for (const [name, value] of Object.entries(files)) writeFileSync(join(root, name), JSON.stringify(value));
  const events = [];
  try {
    const envFiles = server.url ? undefined : [join(root, '.env')];
    const result = await runJob(
      'test',
      (context) => (full ? probe : check)({ root, server: { ...server, envFiles }, ...request }, context),
      {
        host: { ...nobody, ...host },
        signal: new AbortController().signal,
        onEvent: (event) => events.push(event),
      },
    );
    expect(events.filter(({ type, pid }) => type === 'process' && isRunning(pid))).toEqual([]);
    expect(result.error ?? '').not.toContain('A fault in MCP Assay');
    const found = result.report?.findings.filter(({ rule }) => ids.has(rule)) ?? [];
    return {
      ...result,
      found,
      brief: found.map(({ severity, rule, tool }) => [severity, rule, tool].join(' ').trim()),
      gaps: Object.fromEntries(result.report?.not_measured?.map(({ tool, reason }) => [tool, reason]) ?? []),
      calls: read('calls').split('\n').filter(Boolean),
      config: read('mcp-assay.json'),
    };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
