import { resolve } from 'node:path';
import type { Snapshot } from '../formats/catalog.ts';
import { EXIT } from '../formats/errors.ts';
import type { JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import { FORMATS } from '../formats/names.ts';
import { count } from '../formats/words.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { listingFindings } from '../probe/rules/broken-listing.ts';
import { snapshotText } from '../workspace/last-catalog.ts';
import { writeText } from '../workspace/write.ts';
import { LiveServer } from './live-server.ts';

/** The server's catalog as it sent it, saved to `out` if that is given. A part of the tools is not saved. */
export function snapshot(
  request: ServerRequest & { out?: string },
  context: JobContext,
): Promise<JobResult<Snapshot>> {
  return LiveServer.use(request, context, async (server) => {
    try {
      const listed = await server.start();
      for (const { cause, message } of listingFindings(listed, (capability) =>
        listed.connection.declares(capability),
      )) {
        if (cause === 'tools') return { exitCode: EXIT.failed, error: message };
        context.emit({ type: 'note', text: message });
      }
      const catalog = context.redact(listed.catalog);
      if (request.out !== undefined) {
        await writeText(resolve(request.root, request.out), snapshotText(catalog));
        context.emit({
          type: 'note',
          text: `Saved ${count(catalog.tools.length, 'tool')} to ${request.out}.`,
        });
      }
      return { exitCode: EXIT.passed, report: { format: FORMATS.catalog, ...catalog } };
    } catch (error) {
      if (!(error instanceof StartFailure)) throw error;
      return { exitCode: error.exitCode, error: error.message };
    }
  });
}
