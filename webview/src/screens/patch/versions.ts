import type { Finding } from '../../../../server/src/formats/finding.ts';
import type { PatchJob, Work } from '../../../../server/src/formats/inspector/patch.ts';
import type {
  Candidate,
  Change,
  Comparison,
  DescribeReport,
  ImproveReport,
  TryReport,
} from '../../../../server/src/formats/try-report.ts';
import { foldOf, type JobView } from '../../job-view.ts';
import { state } from '../../state.ts';

/** What one job has measured of a text. */
export interface Proof {
  job: JobView;
  comparison: Comparison;
  /** Which cases it rests on, where that is not all that were chosen. */
  basis?: 'held-out' | 'shown';
  /** For a winner: how it did on the cases that chose it. */
  chosenBy?: Comparison;
  /** Why some trials did not run. */
  gap?: string;
}

/** One text that could take the description's place. */
export interface Version {
  id: string;
  title: string;
  text: string;
  /** The model that wrote it. */
  author?: string;
  findings?: Finding[];
  rejected?: string;
  /** Known once a job has had this text. */
  placed?: { job: JobView; change: Change };
  proof?: Proof;
}

interface Reports {
  described?: DescribeReport;
  tried?: TryReport;
  improved?: ImproveReport;
}

export const reportsOf = foldOf<Reports>(
  () => ({}),
  (reports, event) => {
    if (event.type === 'described') reports.described = event.report;
    if (event.type === 'tried') reports.tried = event.report;
    if (event.type === 'improved') reports.improved = event.report;
  },
);

export function jobOf({ jobs }: Work, kind: PatchJob): JobView | undefined {
  return state.jobs.find(({ id }) => id === jobs[kind]);
}

/** Oldest first. */
export function jobsOf({ jobs }: Work): JobView[] {
  return state.jobs.filter(({ id }) => Object.values(jobs).includes(id));
}

/** The finding's patch, the latest drafts with the best first, and the author's own words. */
export function versionsOf(work: Work, own: string | undefined): Version[] {
  const { offered, pointer } = work.topic;
  const drafter = jobsOf(work).findLast((job) => reportsOf(job).described ?? reportsOf(job).improved);
  const versions: Version[] = [
    ...(offered === undefined ? [] : [{ id: 'offered', title: 'Suggested', text: offered }]),
    ...(drafter ? draftsOf(drafter, pointer) : []),
    ...(own === undefined ? [] : [{ id: 'own', title: 'Yours', text: own }]),
  ];
  const job = jobOf(work, 'try');
  const tried = job && reportsOf(job).tried;
  const change = tried?.changes[0];
  if (!tried || typeof change?.after !== 'string') return versions;
  // A verdict was paid for, so it stays in reach when its text is edited or drafted anew.
  if (!versions.some(({ text }) => text === change.after))
    versions.push({ id: 'tried', title: 'Last tried', text: change.after });
  const measured = { placed: { job, change }, proof: { job, comparison: tried, gap: tried.message } };
  return versions.map((version) => (version.text === change.after ? { ...version, ...measured } : version));
}

function draftsOf(job: JobView, pointer: string): Version[] {
  const { described, improved } = reportsOf(job);
  const { candidates, drafted_by } = (improved ?? described)!;
  const drafts = (candidates as (Candidate & { tried?: Comparison })[]).flatMap(
    (candidate, at): Version[] => {
      const { name, changes, findings, rejected, tried } = candidate;
      const change = changes.find((each) => each.pointer === pointer);
      if (typeof change?.after !== 'string') return [];
      const isWinner = name === improved?.winner;
      const confirmation = isWinner ? improved.confirmation : undefined;
      const comparison = confirmation ?? tried;
      const proof: Proof | undefined = comparison && {
        job,
        comparison,
        basis: confirmation ? 'held-out' : 'shown',
        chosenBy: confirmation && tried,
        gap: improved?.message,
      };
      const title = isWinner ? 'Winner' : `Draft ${at + 1}`;
      return [
        {
          id: `${job.id} ${name}`,
          title,
          text: change.after,
          author: drafted_by,
          findings,
          rejected,
          placed: { job, change },
          proof,
        },
      ];
    },
  );
  const rank = ({ title, rejected }: Version): number => (title === 'Winner' ? 0 : rejected ? 2 : 1);
  return drafts.sort((a, b) => rank(a) - rank(b));
}

/** The cases speak for it, proven or not, and it did no new harm. */
export function isPromising({ comparison: { leaning, lost, harms }, basis, chosenBy }: Proof): boolean {
  if (basis === 'shown') return false;
  return leaning === 'better' || (chosenBy?.leaning === 'better' && lost === 0 && harms.length === 0);
}
