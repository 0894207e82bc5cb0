import type { Candidate } from './candidate.ts';
import { findCandidates } from './find.ts';
import type { Discovery, ListedServer } from './listing.ts';

export type { Discovery, FileProblem, ListedServer } from './listing.ts';

function listed({ id, name, location, summary, own, sandboxed, problem }: Candidate): ListedServer {
  return { id, name, location, summary, own, sandboxed, problem };
}

/** The servers that a workspace declares or seems to hold. Only reads: nothing is run or asked. */
export async function discoverServers(root: string): Promise<Discovery> {
  const { servers, proposals, problems } = await findCandidates(root);
  return { servers: servers.map(listed), proposals: proposals.map(listed), problems };
}
