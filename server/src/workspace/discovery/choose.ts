import { advice } from '../../formats/advice.ts';
import { InputError } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { didYouMean } from '../../formats/suggest.ts';
import { count } from '../../formats/words.ts';
import type { Candidate } from './candidate.ts';
import type { Found } from './find.ts';

export interface Chosen {
  candidate: Candidate;
  /** Named or picked by the user, as against by us. */
  byUser: boolean;
}

const isConfigured = ({ declaration }: Candidate): boolean => declaration?.isConfigured === true;

function origin({ declaration, location, own }: Candidate): string {
  if (!declaration) return `proposed from ${location.file}`;
  return own ? location.file : `${location.file}, from outside the workspace`;
}

function flagList(candidates: Candidate[]): string {
  const flag = (id: string): string => `--server ${/^[\w./#@:-]+$/.test(id) ? id : JSON.stringify(id)}`;
  return candidates
    .map(
      (each) =>
        `\n  ${advice({ terminal: flag(each.id), editor: each.id })}  ${each.summary} (${origin(each)})`,
    )
    .join('');
}

async function pickAmong(candidates: Candidate[], { host }: JobContext): Promise<Candidate> {
  const choices = candidates.map((each) => ({
    value: each.id,
    label: each.name,
    detail: `${each.summary} (${origin(each)})`,
  }));
  const id = await host.pick({ message: 'Which server do you mean?', choices });
  const picked = candidates.find((each) => each.id === id);
  if (picked) return picked;
  throw new InputError(`There are ${count(candidates.length, 'server')}. Choose one:${flagList(candidates)}`);
}

async function byName(found: Found, wanted: string, context: JobContext): Promise<Candidate> {
  const { declarations, servers, proposals, problems } = found;
  const all = [...declarations, ...proposals];
  const matches =
    [
      all.filter(({ location, name }) => `${location.file}#${name}` === wanted),
      servers.filter((each) => each.name === wanted && isConfigured(each)),
      servers.filter(({ name }) => name === wanted),
      all.filter(({ name }) => name === wanted).slice(0, 1),
    ].find((some) => some.length > 0) ?? [];
  if (matches.length > 0) return matches.length === 1 ? matches[0]! : pickAmong(matches, context);

  const known = [...servers, ...proposals];
  const hint = didYouMean(
    wanted,
    all.map(({ name }) => name),
  );
  const others = known.length > 0 ? ` The workspace has:${flagList(known)}` : ' The workspace declares none.';
  const faults = problems.map(({ message }) => `\n${message}`).join('');
  throw new InputError(`No server is called "${wanted}".${hint}${others}${faults}`);
}

/** The server that the user means, or undefined if the workspace has none to offer. */
export async function chooseServer(
  found: Found,
  wanted: string | undefined,
  context: JobContext,
): Promise<Chosen | undefined> {
  if (found.configProblem) throw new InputError(found.configProblem.message);
  if (wanted !== undefined) return { candidate: await byName(found, wanted, context), byUser: true };

  const note = (text: string): void => void context.emit({ type: 'note', text });
  const all = [...found.proposals, ...found.servers];
  const faults = found.problems.map(({ message }) => message);
  if (all.length === 0 && faults.length > 0) throw new InputError(faults.join('\n'));
  for (const fault of faults) note(`${fault} The file was passed over.`);

  const own = all.filter((each) => each.own);
  const [candidate, ...rivals] = [all.filter(isConfigured), own].find((some) => some.length > 0) ?? all;
  if (!candidate) return undefined;
  if (rivals.length > 0) return { candidate: await pickAmong(all, context), byUser: true };

  // A declaration that cannot be read may be the very server that the author means.
  for (const { problem, summary } of all) if (problem && summary === '' && all.length > 1) note(problem);
  const others =
    all.length > 1
      ? advice({ terminal: ' Choose another with --server.', editor: ' The Servers view has the others.' })
      : '';
  if (!candidate.declaration) {
    note(
      `No server of this workspace is declared. Using a command ${origin(candidate)}: ${candidate.summary}`,
    );
  } else if (others) note(`Using "${candidate.name}" from ${candidate.location.file}.${others}`);
  return { candidate, byUser: false };
}
