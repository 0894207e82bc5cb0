import { resolve } from 'node:path';
import { InputError } from '../../formats/errors.ts';
import type { Candidate } from './candidate.ts';
import { declaringFiles, plainEntry, readDeclared } from './declared.ts';
import type { FileProblem } from './listing.ts';

export interface Found {
  /** Every declaration, in the order of the files. */
  declarations: Candidate[];
  /** One for each server, the workspace's own first. */
  servers: Candidate[];
  proposals: Candidate[];
  problems: FileProblem[];
  /** Our own configuration is faulty, which no other file makes up for. */
  configProblem?: FileProblem;
}

/** Equal for two declarations that start the same thing, however they spell its path. */
function identity({ entry, declaration }: Candidate, root: string): string {
  const { command = [], url, cwd = '.' } = plainEntry(entry, root, declaration!.syntax);
  const folder = resolve(root, cwd);
  return JSON.stringify(url?.replace(/\/$/, '') ?? [folder, ...command.map((word) => resolve(folder, word))]);
}

function distinct(declarations: Candidate[], root: string): Candidate[] {
  const first = new Map<string, Candidate>();
  return declarations.filter((candidate) => {
    if (candidate.problem) return true;
    const key = identity(candidate, root);
    const earlier = first.get(key);
    if (!earlier) first.set(key, candidate);
    // Within one file, two names for one command differ on purpose, such as in their variables.
    return !earlier || earlier.location.file === candidate.location.file;
  });
}

/** Only reads: nothing is run or asked. A faulty file hides no other. */
export async function findCandidates(root: string, configFile?: string): Promise<Found> {
  const problems: FileProblem[] = [];
  const gather = async (
    readers: [file: string, read: () => Promise<Candidate[]>][],
  ): Promise<Candidate[]> => {
    const results = await Promise.allSettled(readers.map(([, read]) => read()));
    return results.flatMap((result, index) => {
      if (result.status === 'fulfilled') return result.value;
      if (!(result.reason instanceof InputError)) throw result.reason;
      problems.push({ file: readers[index]![0], message: result.reason.message });
      return [];
    });
  };

  const files = declaringFiles(root, configFile);
  const declarations = await gather(files.map((source) => [source.file, () => readDeclared(root, source)]));
  const configProblem = problems.find(({ file }) => file === files[0]!.file);
  const servers = distinct(declarations, root).sort((a, b) => Number(b.own) - Number(a.own));
  const uses = new Map<string, number>();
  for (const { name } of servers) uses.set(name, (uses.get(name) ?? 0) + 1);
  for (const server of servers) if (uses.get(server.name) === 1) server.id = server.name;
  const proposals = servers[0]?.own
    ? []
    : await gather([
        ['package.json', async () => (await import('./propose-node.ts')).proposeNode(root)],
        ['pyproject.toml', async () => (await import('./propose-python.ts')).proposePython(root)],
        ['go.mod', async () => (await import('./propose-go.ts')).proposeGo(root)],
      ]);
  return { declarations, servers, proposals, problems, configProblem };
}
