import type { Colors } from 'picocolors/types.js';
import { EXIT, type ExitCode } from '../formats/errors.ts';
import { GREENS_TO_CLOSE, type VerifyReport, type VerifyResult } from '../formats/verification.ts';
import { listOf } from '../formats/words.ts';
import { worstOf } from './kind.ts';
import { plain, table } from './markdown.ts';
import { printable } from './printable.ts';

const EMPTY = 'No finding is being verified. Start with "mcp-assay verify --finding RULE:TOOL".';

export function verifyExitCode({ results }: VerifyReport): ExitCode {
  return worstOf(
    results.flatMap(({ result, exit_code }) => exit_code ?? (result === 'red' ? EXIT.failed : [])),
  );
}

export function stateInWords({ state, streak, was, result }: VerifyResult): string {
  if (result === 'errored') return 'not measured, so the ledger is unchanged';
  if (state === 'verifying') return `verifying, ${streak} of ${GREENS_TO_CLOSE} greens`;
  return state === 'open' && was !== undefined && was !== 'open' ? `reopened (it was ${was})` : state;
}

function detailOf({ message, restarted }: VerifyResult): string {
  return message ?? (restarted ? `The streak starts again, as ${listOf(restarted)} changed.` : '');
}

export function verifyText({ results }: VerifyReport, colors: Colors): string {
  const paints = { green: colors.green, red: colors.red, errored: colors.yellow };
  const hasSeveral = new Set(results.map(({ server }) => server)).size > 1;
  const lines = results.flatMap((each) => {
    const { server, finding, result } = each;
    const name = `${hasSeveral ? `${server} › ` : ''}${finding}${each.case === undefined ? '' : ` (${each.case})`}`;
    const detail = detailOf(each);
    return [
      `${result ? `${colors.bold(paints[result](result))}  ` : ''}${colors.cyan(printable(name))}  ${stateInWords(each)}`,
      ...(detail ? [`  ${printable(detail)}`] : []),
    ];
  });
  return `${lines.join('\n') || EMPTY}\n`;
}

export function verifyMarkdown({ results }: VerifyReport): string {
  const rows = results.map((each) => [
    each.server,
    each.finding,
    each.case ?? '',
    each.result ?? '',
    stateInWords(each),
    detailOf(each),
  ]);
  const body =
    rows.length > 0
      ? table(['Server', 'Finding', 'Case', 'This run', 'State', 'Detail'], rows)
      : plain(EMPTY);
  return `## Verified findings\n\n${body}\n`;
}
