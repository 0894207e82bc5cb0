import manifest from '../../../package.json' with { type: 'json' };
import { EXIT } from '../formats/errors.ts';
import type { Finding, Location, Patch } from '../formats/finding.ts';
import { groupFindings, type FindingGroup } from '../formats/groups.ts';
import { groupBy } from '../formats/lists.ts';
import { clip, count } from '../formats/words.ts';
import { headline } from './findings-text.ts';
import { mergedFindings } from './identity.ts';
import { pathIn, verdictWord, worstOf, type Judged, type Repository } from './kind.ts';
import { plain } from './markdown.ts';
import { printable, withoutCiCommands } from './printable.ts';

/** Under 40 lines and 4 KB, with room for the marker and the link that a workflow adds. */
const BUDGET = { lines: 36, bytes: 3700 };
const LONGEST = { name: 60, message: 170, summary: 240, patchLines: 4 };

interface Section {
  title: string;
  /** The most important first. Each is written only if it is reached. */
  items: (() => string)[];
}

/** For a pull request: the verdicts, what changed, what failed, the findings and their patches. */
export function comment(reports: readonly Judged[], repository: Repository): string {
  const server = reports.find((report) => report.server)?.server;
  const verdict = verdictWord(worstOf(reports.map(({ exitCode }) => exitCode)));
  const heading = `### ${manifest.displayName}: ${server ? `${short(server, LONGEST.name)} ` : ''}${verdict}`;
  const sections = sectionsOf(reports, repository).filter(({ items }) => items.length > 0);
  const shown = sections.map((): string[] => []);
  const write = (): string => {
    const blocks = sections.map(({ title, items }, index) => {
      const rest = items.length - shown[index]!.length;
      const more = rest > 0 ? [`- ${rest < items.length ? `And ${rest} more` : `${rest} not shown`}.`] : [];
      return [...(title ? [title] : []), ...shown[index]!, ...more].join('\n');
    });
    return withoutCiCommands(`${[heading, ...blocks].join('\n\n')}\n`);
  };
  const tryNext = (index: number): boolean => {
    const next = sections[index]!.items[shown[index]!.length];
    if (!next) return false;
    shown[index]!.push(next());
    if (fits(write())) return true;
    shown[index]!.pop();
    return false;
  };
  // The sections take turns, so that a long one crowds out no other.
  let open = sections.map((_, index) => index);
  while (open.length > 0) open = open.filter(tryNext);
  return write();
}

function fits(text: string): boolean {
  return Buffer.byteLength(text) <= BUDGET.bytes && text.split('\n').length - 1 <= BUDGET.lines;
}

function short(text: string, length: number = LONGEST.message): string {
  return plain(clip(printable(text), length));
}

function sectionsOf(reports: readonly Judged[], repository: Repository): Section[] {
  const place = (location: Location | undefined): string => {
    const path = pathIn(repository, location);
    return path === undefined ? '' : ` (${short(path, 100)}:${location!.line})`;
  };
  const delta = reports.flatMap((report) => report.delta ?? []);
  const tally = [...groupBy(delta, ({ verdict }) => verdict)].map(
    ([verdict, all]) => `${all.length} ${verdict}`,
  );
  const failed = reports
    // A comparison's failures are its delta.
    .flatMap(({ tests, delta }) =>
      tests.filter(({ status }) => status === 'errored' || (status === 'failed' && !delta)),
    );
  const told = new Set(failed.map(({ finding }) => finding));
  const groups = groupFindings(mergedFindings(reports).filter((finding) => !told.has(finding)));
  const patches = groups.flatMap(({ all }) => {
    const finding = all.find(patchOf);
    return finding ? [patchOf(finding)!] : [];
  });
  const isRed = ({ exitCode }: Judged): number => Number(exitCode !== EXIT.passed);
  return [
    {
      title: '',
      items: reports
        .toSorted((a, b) => isRed(b) - isRed(a))
        .map(
          ({ job, exitCode, summary }) =>
            () =>
              `- **${job}** ${verdictWord(exitCode)}: ${short(summary, LONGEST.summary)}`,
        ),
    },
    {
      title: `**Changes**: ${tally.join(', ')}`,
      items: delta.map(
        ({ verdict, subject, message }) =>
          () =>
            `- **${verdict}** ${short(subject, 100)}${message && `: ${short(message)}`}`,
      ),
    },
    {
      title: '**To accept**, with a reason',
      // Inside a fence nothing is markup, and no line that begins so can close it.
      items: reports.flatMap(({ next }) =>
        next?.startsWith(manifest.name) ? () => ['```sh', printable(next), '```'].join('\n') : [],
      ),
    },
    {
      title: '**Not passed**',
      items: failed.map(
        ({ status, name, reason = '', message = '' }) =>
          () =>
            `- **${status}** ${short(name, 100)}, ${short(reason, LONGEST.name)}: ${short(message)}`,
      ),
    },
    {
      title: '**Findings**',
      items: groups.map((group) => () => findingLine(group) + place(group.first.location)),
    },
    {
      title: `**Patches**${patches.some(({ safety }) => safety === 'safe') ? ': `mcp-assay lint --fix` applies the safe ones' : ''}`,
      items: patches.map(
        (patch) => () =>
          [
            `- **${patch.safety}** ${short(patch.title, 120)}${place(patch.edits![0]!.location)}`,
            ...diffLines(patch),
          ].join('\n'),
      ),
    },
  ];
}

function findingLine({ first, all }: FindingGroup): string {
  const places = all.length > 1 ? `, in ${count(all.length, 'place')}` : '';
  return `- **${first.severity}** ${short(first.rule, LONGEST.name)}${places}: ${short(headline(first))}`;
}

/** One that can be applied as it is. */
function patchOf({ patches = [] }: Finding): Patch | undefined {
  return patches.find(({ edits, cursor }) => edits?.length && cursor === undefined);
}

/** Each line begins with a sign, so none can close the fence. A long patch shows only its title. */
function diffLines({ edits = [] }: Patch): string[] {
  const signed = (sign: string, text: string): string[] =>
    text.split('\n').flatMap((line) => (line.trim() ? `  ${sign} ${printable(line.trim())}` : []));
  const lines = edits.flatMap(({ old_text, new_text }) => [
    ...signed('-', old_text),
    ...signed('+', new_text),
  ]);
  const isShort = lines.length <= LONGEST.patchLines && lines.every((line) => line.length <= LONGEST.message);
  return lines.length > 0 && isShort ? ['  ```diff', ...lines, '  ```'] : [];
}
