import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../formats/config.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { DeclaredTool } from '../formats/source-record.ts';
import type { FileKind } from '../jobs/file-kinds/kind.ts';
import type { SourceLinter } from '../jobs/source-lint.ts';
import { loadBaselines, type BaselineFile } from '../workspace/baselines.ts';
import { readTextIfPresent } from '../workspace/files.ts';
import { localPath } from '../workspace/local-folder.ts';
import type { Survey } from '../workspace/survey.ts';

/** What a folder's files are linted against. It is replaced as a whole when any of that changes. */
export class Workspace {
  private sourceLinter?: Promise<SourceLinter | undefined>;

  private constructor(
    readonly root: string,
    readonly config: Config,
    readonly survey: Survey,
    readonly configText: () => string | undefined,
    readonly baselines: readonly BaselineFile[],
  ) {}

  /** `configText` gives the configuration's text in the editor, which counts before the file on disk. */
  static async load(survey: Survey, configText: () => string | undefined): Promise<Workspace> {
    const { root } = survey;
    const text = configText() ?? (await readTextIfPresent(join(root, CONFIG_FILE)).catch(() => undefined));
    const config =
      text === undefined ? {} : (await import('../workspace/sound-config.ts')).soundPartOfConfig(text);
    // A baseline that cannot be read accepts nothing.
    return new Workspace(root, config, survey, configText, await loadBaselines(root).catch(() => []));
  }

  /** Typing the reason of a suppression changes no finding, once it has a first letter. */
  lintsLike(other: Workspace): boolean {
    const essence = ({ config }: Workspace): string =>
      JSON.stringify({
        ...config,
        suppressions: config.suppressions?.map((entry) => ({ ...entry, reason: '' })),
      });
    return essence(this) === essence(other);
  }

  /** Source code has findings only once a server has been checked here; until then no parser is loaded. */
  readonly sourceKind: FileKind = {
    names: [],
    open: async () => {
      const linter = await (this.sourceLinter ??= this.openSourceLinter());
      return ({ file, text }) => ({
        findings: linter?.lint(file, text) ?? [],
        tools: linter?.entriesIn(file),
      });
    },
  };

  /** Of a source file that has been linted. */
  async toolsIn(file: string): Promise<DeclaredTool[]> {
    return (await this.sourceLinter)?.toolsIn(file) ?? [];
  }

  private async openSourceLinter(): Promise<SourceLinter | undefined> {
    const catalogs = await readdir(localPath(this.root, 'catalogs')).catch(() => []);
    if (catalogs.length === 0) return undefined;
    const { SourceLinter } = await import('../jobs/source-lint.ts');
    return SourceLinter.open(this.root, this.config, this.baselines);
  }
}
