import { homedir } from 'node:os';
import { parse } from 'node:path';
import escapeRegExp from 'escape-string-regexp';

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** How a path is spelt in JSON text: as it is, in JSON within a string, and in a URL. */
const SPELLINGS: [suffix: string, spell: (path: string) => string][] = [
  ['', inJson],
  [':json', (path) => inJson(inJson(path))],
  [':url', (path) => encodeURI(path.replaceAll('\\', '/'))],
];

/** Swaps folders of this machine for marks that mean the same on any other, and back. */
export class PortablePaths {
  private readonly swaps: { mark: string; path: string; pattern: RegExp }[];

  /** A folder must come before any that holds it. */
  constructor(folders: Record<string, string>) {
    this.swaps = Object.entries(folders)
      .filter(([, folder]) => folder !== parse(folder).root)
      .flatMap(([name, folder]) =>
        SPELLINGS.map(([suffix, spell]) => {
          const path = spell(folder);
          const literal = escapeRegExp(path);
          // A path may follow an escape such as \n, but is not the end or start of a longer name.
          const pattern = new RegExp(String.raw`(?<=^|[^\w.-]|\\[nrt])${literal}(?![\w-]|\.\w)`, 'g');
          return { mark: `<assay:${name}${suffix}>`, path, pattern };
        }),
      );
  }

  static ofWorkspace(root: string): PortablePaths {
    return new PortablePaths({ root, home: homedir() });
  }

  hideIn(json: string): string {
    return this.swaps.reduce(
      (text, { mark, path, pattern }) => (text.includes(path) ? text.replace(pattern, mark) : text),
      json,
    );
  }

  restoreIn(json: string): string {
    return this.swaps.reduce((text, { mark, path }) => text.replaceAll(mark, () => path), json);
  }

  restore<T extends object>(value: T): T {
    return JSON.parse(this.restoreIn(JSON.stringify(value))) as T;
  }

  hide<T extends object>(value: T): T {
    return JSON.parse(this.hideIn(JSON.stringify(value))) as T;
  }
}
