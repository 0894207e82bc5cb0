import { setImmediate as nextTurn } from 'node:timers/promises';
import { resolve } from 'node:path';
import { AcceptedErrors } from '../compare/baseline/accepted.ts';
import type { Catalog } from '../formats/catalog.ts';
import type { Config, Suppression } from '../formats/config.ts';
import type { Finding, FindingsReport, ServerSummary } from '../formats/finding.ts';
import type { JobContext } from '../formats/job.ts';
import { CONFIG_FILE, FORMATS } from '../formats/names.ts';
import type { Target } from '../formats/target.ts';
import { lintCatalog } from '../lint/engine.ts';
import { applyPolicy } from '../lint/policy.ts';
import { REHEARSAL } from '../lint/rehearsal.ts';
import { CatalogText } from '../locate/json/catalog-text.ts';
import { CatalogPlacer } from '../locate/json/place.ts';
import { Lines } from '../locate/lines.ts';
import { listingFindings } from '../probe/rules/broken-listing.ts';
import { baselinesOfServer, loadBaselines } from '../workspace/baselines.ts';
import { readText, workspacePath } from '../workspace/files.ts';
import { snapshotText } from '../workspace/last-catalog.ts';
import type { ListedServer } from './live-server.ts';
import { Placer } from './place.ts';
import { render } from './render.ts';

/** Takes a live server's findings through the configuration, to their places and out as events. */
export class Reporter {
  private readonly placer: Placer;
  private readonly findings: Finding[] = [];
  private suppressed = 0;
  private readonly used = new Set<Suppression>();
  private catalog: Catalog = { tools: [] };
  private accepted?: AcceptedErrors;
  private isWhole = false;
  private server?: ServerSummary;
  /** Batches go out in the order that they came in. */
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly target: Target,
    readonly config: Config,
    private readonly context: JobContext,
    private readonly heedsBaseline: boolean = false,
  ) {
    this.placer = new Placer(root, target);
    void this.rehearse();
  }

  /** Uses the wait for the catalog, in steps that are short enough not to hold up the handshake. */
  private async rehearse(): Promise<void> {
    await this.placer.headStart;
    for (const catalog of REHEARSAL) {
      await nextTurn();
      if (this.server) return;
      const placer = new CatalogPlacer(new CatalogText(new Lines('', snapshotText(catalog))));
      const findings = lintCatalog(catalog).map((finding) => placer.withLocation(finding));
      await render([{ format: FORMATS.findings, tools: 0, findings, suppressed: 0 }], 'text', {
        root: this.root,
      });
    }
  }

  /** Saves and lints the catalog. It comes before any other findings. */
  async lint(listed: ListedServer): Promise<void> {
    const { connection } = listed;
    this.server = connection.summary;
    this.catalog = this.context.redact(listed.catalog);
    const faults = listingFindings(listed, (capability) => connection.declares(capability));
    this.isWhole = faults.length === 0;
    await this.add([
      ...faults,
      ...lintCatalog(this.catalog, { config: this.config, serverName: this.target.name }),
    ]);
    const { catalogFile } = this.placer;
    this.context.emit({
      type: 'catalog',
      tools: this.catalog.tools.length,
      file: catalogFile && workspacePath(this.root, catalogFile),
    });
  }

  add(findings: readonly Finding[]): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      const kept = applyPolicy(findings, this.config);
      this.suppressed += kept.suppressed;
      for (const suppression of kept.used) this.used.add(suppression);
      const placed = await this.placer.place(await this.lowerAccepted(kept.findings), this.catalog);
      for (const finding of placed) this.findings.push(finding);
      if (placed.length > 0) this.context.emit({ type: 'findings', findings: placed });
    }));
  }

  /** The baseline is read only once there is an error that it might accept. */
  private async lowerAccepted(findings: Finding[]): Promise<Finding[]> {
    if (!this.heedsBaseline || !this.server || !findings.some(({ severity }) => severity === 'error'))
      return findings;
    if (!this.accepted) {
      const own = baselinesOfServer(await loadBaselines(this.root), {
        declared: this.target.name,
        name: this.server.name,
      });
      this.accepted = new AcceptedErrors(own.length === 1 ? own[0]!.baseline.findings : []);
    }
    return this.accepted.lower(findings);
  }

  /** Call it last. */
  async addUnusedSuppressions(configFile: string = CONFIG_FILE): Promise<void> {
    await this.queue;
    const { root, config, used, placer } = this;
    // A list that broke off may lack the tools that the suppressions are for.
    if (!this.isWhole || !config.suppressions?.some((suppression) => !used.has(suppression))) return;
    const [{ unusedSuppressions }, { Survey }] = await Promise.all([
      import('./suppressions.ts'),
      import('../workspace/survey.ts'),
    ]);
    const path = resolve(root, configFile);
    const survey = new Survey(root);
    const coverage = {
      scope: "the server's catalog",
      used,
      tools: this.catalog.tools,
      isOwn: this.target.declaredAt !== undefined,
      paths: placer.catalogFile ? [placer.catalogFile] : [],
    };
    const read = async (): Promise<Lines> => new Lines(workspacePath(root, path), await readText(path));
    const { findings } = applyPolicy(await unusedSuppressions(config, coverage, survey, read), config);
    this.findings.push(...findings);
    if (findings.length > 0) this.context.emit({ type: 'findings', findings });
  }

  async report(): Promise<FindingsReport> {
    await this.queue;
    const { server, findings, suppressed } = this;
    return { format: FORMATS.findings, server, tools: this.catalog.tools.length, findings, suppressed };
  }
}
