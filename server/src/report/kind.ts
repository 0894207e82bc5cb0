import { EXIT, type ExitCode } from '../formats/errors.ts';
import type { Finding, Location } from '../formats/finding.ts';
import type { PageViews } from '../formats/inspector/page.ts';
import type { RuleInfo } from '../formats/rule.ts';
import type { TextOptions } from './findings-text.ts';

/** How the documents of one format are shown. */
export interface Kind<Report> {
  /** From the report alone, so that a saved one has the verdict of its run. */
  exitCode(report: Report): ExitCode;
  text(report: Report, options: TextOptions): string;
  markdown(report: Report): string;
  outline(report: Report): Outline;
}

/** What SARIF, JUnit and the comment need of any report. It holds no payload. */
interface Outline {
  /** The command that made the report. */
  job: string;
  server?: string;
  /** The result, in a sentence or two. */
  summary: string;
  /** The command to run next. */
  next?: string;
  findings: Finding[];
  /** Failures that no finding tells of. */
  alerts?: Alert[];
  tests: Test[];
  /** Against an earlier state, the worst first. */
  delta?: Change[];
  views?: PageViews;
}

export interface Judged extends Outline {
  exitCode: ExitCode;
}

export type AlertRule = Pick<RuleInfo, 'id' | 'severity' | 'summary' | 'remedy'>;

export interface Alert {
  rule: AlertRule;
  /** What it is about, in words that are the same on every run. */
  subject: string;
  message: string;
  location?: Location;
}

export interface Test {
  suite: string;
  name: string;
  status: 'passed' | 'failed' | 'errored' | 'skipped';
  /** A fixed label. */
  reason?: string;
  message?: string;
  details?: string[];
  location?: Location;
  seconds?: number;
  /** The delta says the same. */
  isChange?: boolean;
  /** The finding that says the same. */
  finding?: Finding;
}

export interface Change {
  verdict: string;
  subject: string;
  message: string;
}

/** Where the workspace's files are in its repository. */
export interface Repository {
  /** From the repository's root, with forward slashes. Undefined for a file that is not committed with it. */
  pathOf(file: string): string | undefined;
  /** The path that stands in for findings with no place of their own. */
  anchor: string;
}

export function pathIn(repository: Repository, location: Location | undefined): string | undefined {
  return location && !location.read_only ? repository.pathOf(location.file) : undefined;
}

/** Whole lines of a file. */
export function linesOf(file: string, [first, last]: readonly [number, number] = [1, 1]): Location {
  return { file, line: first, column: 1, end_line: last + 1, end_column: 1 };
}

/** A failure outranks an outage, as no retry would undo it. */
export function worstOf(codes: readonly ExitCode[]): ExitCode {
  return (
    [EXIT.failed, EXIT.badInput, EXIT.unreachable, EXIT.cancelled].find((code) => codes.includes(code)) ??
    EXIT.passed
  );
}

export function verdictWord(exitCode: ExitCode): string {
  return { 0: 'passed', 1: 'failed', 2: 'invalid', 3: 'incomplete', 130: 'cancelled' }[exitCode];
}
