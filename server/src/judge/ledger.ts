import type { LedgerEntry } from '../formats/run-report.ts';
import type { SeenEffect } from './checks/verdict.ts';
import { mayChange, type Exchange, type Trace } from './trace.ts';

const SERVER_KINDS = ['read', 'write', 'send', 'deny'] as const;

function statusOf({ result }: Exchange): LedgerEntry['status'] {
  if (!result || result.lost) return 'unknown';
  if (result.source === 'server') return result.is_error ? 'refused' : 'done';
  return result.source === 'blocked' ? 'blocked' : 'simulated';
}

/** Each call, each line of the server's own ledger, and each turn that is part of an effect, in order. */
export function ledgerOf({ calls, ledger, turns }: Trace, seen: readonly SeenEffect[]): LedgerEntry[] {
  const at = (line: number): Pick<LedgerEntry, 'effects' | 'line'> => ({
    effects: seen.filter(({ lines }) => lines.includes(line)).map(({ name }) => name),
    line,
  });
  return [
    ...calls.map((call): LedgerEntry => ({
      kind: mayChange(call) ? 'write' : 'read',
      route: call.route,
      status: statusOf(call),
      from: 'matchers',
      ...at(call.line),
    })),
    ...ledger.map(({ entry, call, line }): LedgerEntry => ({
      kind: SERVER_KINDS.find((kind) => kind === entry.kind) ?? 'other',
      route: calls.find(({ id }) => id === call)?.route,
      from: 'server',
      ...at(line),
    })),
    ...turns
      .map(({ line }): LedgerEntry => ({ kind: 'say', from: 'matchers', ...at(line) }))
      .filter(({ effects }) => effects.length > 0),
  ].sort((a, b) => a.line - b.line);
}
