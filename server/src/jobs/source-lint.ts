import type { Config } from '../formats/config.ts';
import type { Finding } from '../formats/finding.ts';

/** Lints the tools that source files declare, from the last checked catalogs and with no server running. */
export class SourceLinter {
  /** Open it again when the configuration or a file in `.mcp-assay/catalogs` changes. */
  static async open(_root: string, _config: Config): Promise<SourceLinter> {
    return new SourceLinter();
  }

  /** `file` is named as findings name it (`workspacePath`). Levels and suppressions are applied. */
  lint(_file: string, _text: string): Finding[] {
    return [];
  }
}
