import { countObserved, statusOf } from '../compare/corpus.ts';
import {
  EVIDENCE_FAULTS,
  type Corpus,
  type CorpusCheck,
  type CorpusCounts,
  type Observation,
  type Verification,
} from '../formats/corpus.ts';
import { count } from '../formats/words.ts';
import { printable } from './printable.ts';

function rows<Row extends Observation>(population: readonly Row[], describe: (row: Row) => string): string {
  const width = Math.max(...population.map(({ name }) => name.length));
  return population.map((row) => `${row.name.padEnd(width)}  ${describe(row)}\n`).join('');
}

export function corpusText({ population }: Corpus): string {
  const table = rows(population, (row) =>
    row.status === 'observed'
      ? `readiness ${row.readiness}, ${row.called} of ${count(row.tools ?? 0, 'tool')} called`
      : statusOf(row),
  );
  return `${table}\n${countObserved(population)} of ${count(population.length, 'target')} observed.\n`;
}

function verdict(passed: boolean, { population, observed, agreed, differed }: CorpusCounts): string {
  return `The replay ${passed ? 'passed' : 'failed'}: ${count(population, 'target')}, ${observed} observed in the corpus; ${agreed} agreed, ${differed} differed.\n`;
}

export function verificationText({ passed, counts, population }: Verification): string {
  const table = rows(population, (row) =>
    row.differences.length === 0
      ? `agrees: ${statusOf(row)}`
      : ['differs', ...row.differences.map(printable)].join('\n  - '),
  );
  return `${table}\n${verdict(passed, counts)}`;
}

/** Fixed words and counts alone, so it is safe as text and as Markdown. */
export function corpusCheckText({ passed, counts, fault = 'unreadable' }: CorpusCheck): string {
  return counts
    ? `The evidence is intact. ${verdict(passed, counts)}`
    : `The evidence is not valid. ${EVIDENCE_FAULTS[fault]}\n`;
}
