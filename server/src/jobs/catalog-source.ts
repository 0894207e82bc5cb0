import { resolve } from 'node:path';
import type { Catalog } from '../formats/catalog.ts';
import type { Finding } from '../formats/finding.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { placeInCatalogText } from '../locate/json/place.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { listingFindings } from '../probe/rules/broken-listing.ts';
import { LiveServer } from './live-server.ts';
import { Placer } from './place.ts';
import { readCatalogText } from './run/survey.ts';

export interface CatalogSource {
  /** With the secrets taken out. */
  catalog: Catalog;
  place(findings: readonly Finding[]): Promise<Finding[]>;
}

/** Works on a saved catalog or a server's. The server is only listed, and has ended before the work begins. */
export async function withCatalog<Report>(
  request: ServerRequest & { toolsFile?: string },
  context: JobContext,
  work: (source: CatalogSource) => Promise<JobResult<Report>>,
): Promise<JobResult<Report>> {
  const { root, toolsFile } = request;
  if (toolsFile !== undefined) {
    const text = await readCatalogText(root, resolve(root, toolsFile));
    return work({
      catalog: context.redact(text.catalog),
      place: async (findings) => placeInCatalogText(text.lines.file, text.lines.text, findings),
    });
  }
  try {
    return await work(await LiveServer.use(request, context, (server) => listed(server, root, context)));
  } catch (error) {
    if (error instanceof StartFailure) return { exitCode: error.exitCode, error: error.message };
    throw error;
  }
}

async function listed(server: LiveServer, root: string, context: JobContext): Promise<CatalogSource> {
  const listing = await server.start();
  const broken = listingFindings(listing, (name) => listing.connection.declares(name)).find(
    ({ cause }) => cause === 'tools',
  );
  if (broken) throw new StartFailure('listing', broken.message, broken.evidence ?? []);
  const catalog = context.redact(listing.catalog);
  return { catalog, place: (findings) => new Placer(root, server.target).place(findings, catalog) };
}
