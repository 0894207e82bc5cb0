import type { Catalog } from '../../../server/src/formats/catalog.ts';
import { messageOf } from '../../../server/src/formats/errors.ts';
import { readText } from '../../../server/src/workspace/files.ts';
import type { App } from '../app.ts';
import { uriOf } from '../positions.ts';

/** Gives the screens each catalog that a job saves. */
export function followCatalogs({ context, jobs, inspector, log }: App, onCatalog: () => void): void {
  context.subscriptions.push(
    jobs.onEvents(({ job, events }) => {
      const file = events.findLast((event) => event.type === 'catalog')?.file;
      if (file === undefined) return;
      onCatalog();
      readText(uriOf(job.subject.folder, file).fsPath)
        .then((text) => inspector.showCatalog(job, JSON.parse(text) as Catalog))
        .catch((error: unknown) => log.warn(messageOf(error)));
    }),
  );
}
