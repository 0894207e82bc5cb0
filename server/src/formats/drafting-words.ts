// What the terminal and the editor both say of a review, a draft and a saved case.
import type { DraftReport, Rating, ReviewReport, SavedCaseReport } from './drafting.ts';
import { DIMENSIONS } from './names.ts';
import { count } from './words.ts';

type Review = Omit<ReviewReport, 'findings'>;

const RATINGS: Record<Rating, string> = {
  concern: 'of concern',
  fine: 'fine',
  unsupported: 'with a quote that is not there',
  not_judged: 'not judged',
};

const nameOf = ({ model, scripted }: Pick<Review, 'model' | 'scripted'>): string =>
  scripted ? `${model} (scripted)` : model;

export function reviewSummary(report: Review, opinions: number): string {
  const { total, reviewed, dropped, suppressed } = report;
  const whole = count(total, report.subject === 'catalog' ? 'tool' : 'trial');
  return [
    `${count(opinions, 'opinion')} from ${nameOf(report)} on ${reviewed < total ? `${reviewed} of ` : ''}${whole}.`,
    dropped > 0 &&
      `${dropped} more quoted text that is not there, and ${dropped === 1 ? 'was' : 'were'} dropped.`,
    suppressed > 0 && `${suppressed} suppressed.`,
    opinions > 0 && 'Opinions may be wrong, and fail nothing.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Each dimension apart. They are never added up. */
export function rubricRows({ trials = [] }: Review): { dimension: string; text: string }[] {
  if (trials.length === 0) return [];
  return DIMENSIONS.map((dimension) => {
    const parts = Object.entries(RATINGS).flatMap(([rating, words]) => {
      const amount = trials.filter(({ rubric }) => rubric[dimension] === rating).length;
      return amount > 0 ? `${amount} ${words}` : [];
    });
    return { dimension, text: parts.join(', ') };
  });
}

export function draftSummary(report: DraftReport): string {
  const { cases, file, redrafted, dropped } = report;
  const where = file ? `, in ${file}` : '; nothing was saved';
  return `${nameOf(report)} wrote ${count(cases.length, 'case')}${where}. ${redrafted} redrafted, ${dropped.length} dropped.`;
}

export function savedCaseNotes({ expected_from, secrets_removed, findings }: SavedCaseReport): string[] {
  return [
    ...(expected_from === 'calls'
      ? ['It expects the calls that succeeded in the trace. Check that they were right.']
      : []),
    ...(expected_from === 'case' ? ["It expects what the trial's own case does."] : []),
    ...(secrets_removed ? ['A secret was replaced by [secret].'] : []),
    ...findings.map(({ rule, message }) => `${rule}: ${message}`),
    'Read it for private data before you commit it.',
  ];
}
