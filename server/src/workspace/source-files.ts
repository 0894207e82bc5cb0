import { existsSync, readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import ignore, { type Ignore } from 'ignore';
import { languageOf, type Language, type SourceFile } from '../locate/source/model.ts';

interface Sources {
  /** Nearest to the start first. */
  files: SourceFile[];
  /** The source file that the server starts from, if the start is a file. */
  entry?: string;
  jsonFiles: string[];
}

interface Folder {
  path: string;
  /** Steps from the folders that lead to the start. */
  distance: number;
  rules: { base: string; matcher: Ignore }[];
  isIgnored: boolean;
}

const MAX_FOLDERS = 1500;
const MAX_FILES = 2000;
const MAX_FILE_BYTES = 1_500_000;
/** A larger one is a bundle, slow to parse and no better to read than the catalog. */
const MAX_GENERATED_BYTES = 300_000;
const MAX_TOTAL_BYTES = 16_000_000;
const MAX_MILLISECONDS = 1500;
/** The clock does not stop a search this small, so that a busy machine finds the same places as an idle one. */
const ALWAYS_READ = { files: 300, folders: 300 };
/** The server's first frames must not wait behind the search. */
const SLICE_MILLISECONDS = 4;

const SKIPPED_FOLDER = /^(\..*|node_modules|site-packages|venv|vendor|__\w+__|tests?|testdata|e2e|coverage)$/;
const SKIPPED_FILE = /\.(test|spec|d)\.[cm]?[jt]sx?$|_test\.(go|py)$|^(test_.*|conftest)\.py$/;
const BUILD_FOLDER = /^(dist|build|out)$/;
const BUILD_OUTPUT = /(^|\/)(dist|build|out)\/.*\.[cm]?js$|(^|\/)build\/lib\/.*\.py$|\.min\.js$/;
const GENERATED_HEADER =
  /^\s*(?:\/\/|\/?\*|#|""").*(?:DO NOT EDIT|[Dd]o not edit|@generated|[Aa]uto-?generated (?:by|file))/m;

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    // What cannot be read holds no place for a finding.
    return undefined;
  }
}

function readSource(file: string): string | undefined {
  return attempt(() =>
    statSync(file).size > MAX_FILE_BYTES ? undefined : new TextDecoder().decode(readFileSync(file)),
  );
}

function looksGenerated(file: string, text: string, siblings: Set<string>): boolean {
  const stem = posix.basename(file).replace(/\.[cm]?js$/, '');
  return (
    BUILD_OUTPUT.test(file) ||
    GENERATED_HEADER.test(text.slice(0, 600)) ||
    /\n\/\/# sourceMappingURL=/.test(text) ||
    (file.endsWith('js') &&
      (siblings.has(`${stem}.ts`) ||
        /^(?:var __\w+ = |Object\.defineProperty\(exports, "__esModule")/m.test(text.slice(0, 2000)))) ||
    (text.length > 5000 && text.length / text.split('\n').length > 500)
  );
}

/** The workspace's source files, outwards from `start` (a file or folder, relative to the root) up to fixed limits. */
export async function readSources(root: string, start: string, only?: Language): Promise<Sources> {
  const sources: Sources = { files: [], jsonFiles: [] };
  const leadsToStart = (path: string): boolean => `${start}/`.startsWith(`${path}/`);
  const queue: Folder[] = [{ path: '', distance: 0, rules: [], isIgnored: false }];
  const began = performance.now();
  let [folders, bytes, sliceBegan] = [0, 0, began];
  const hasRoom = (): boolean =>
    sources.files.length < MAX_FILES &&
    bytes < MAX_TOTAL_BYTES &&
    ((sources.files.length < ALWAYS_READ.files && folders < ALWAYS_READ.folders) ||
      performance.now() - began < MAX_MILLISECONDS);

  while (queue.length > 0 && folders++ < MAX_FOLDERS && (hasRoom() || leadsToStart(queue[0]!.path))) {
    const folder = queue.shift()!;
    const entries: Dirent[] =
      attempt(() => readdirSync(join(root, folder.path), { withFileTypes: true })) ?? [];
    const names = new Set(entries.map(({ name }) => name));
    if (names.has('pyvenv.cfg') && folder.path) continue;
    const patterns = names.has('.gitignore') ? readSource(join(root, folder.path, '.gitignore')) : undefined;
    const rules = patterns
      ? [...folder.rules, { base: folder.path, matcher: ignore({ allowRelativePaths: true }).add(patterns) }]
      : folder.rules;
    // Folders above the start are as far away as the steps up to them.
    const above =
      leadsToStart(folder.path) || !folder.path ? depthOf(start) - depthOf(folder.path) : folder.distance;

    for (const entry of entries) {
      const path = posix.join(folder.path, entry.name);
      const isOnTheWay = leadsToStart(path);
      if (entry.isDirectory()) {
        const isIgnored = folder.isIgnored || ignores(rules, `${path}/`);
        const isSkipped = SKIPPED_FOLDER.test(entry.name) || (isIgnored && !folder.isIgnored);
        const distance = isOnTheWay ? -1 : above + (BUILD_FOLDER.test(entry.name) ? 4 : 1);
        if (isOnTheWay || !isSkipped) queue.push({ path, distance, rules, isIgnored });
      } else if (entry.name.endsWith('.json')) {
        sources.jsonFiles.push(path);
      } else if (
        languageOf(path) &&
        (!only || languageOf(path) === only) &&
        (isOnTheWay || (entry.isFile() && !SKIPPED_FILE.test(entry.name) && hasRoom()))
      ) {
        const text = readSource(join(root, path));
        if (text === undefined) continue;
        bytes += text.length;
        const generated =
          folder.isIgnored ||
          ignores(rules, path) ||
          looksGenerated(path, text, names) ||
          hasSourceTwin(root, path);
        const isBundle = generated && text.length > MAX_GENERATED_BYTES;
        sources.files.push({ file: path, text: isBundle ? '' : text, generated });
      }
      if (performance.now() - sliceBegan > SLICE_MILLISECONDS) {
        await nextTurn();
        sliceBegan = performance.now();
      }
    }
    queue.sort((a, b) => a.distance - b.distance).splice(MAX_FOLDERS);
  }
  sources.entry = entryOf(sources.files, start);
  return sources;
}

const depthOf = (path: string): number => path.split('/').filter(Boolean).length;

/** The nearest `.gitignore` that says anything of the path decides. */
function ignores(rules: Folder['rules'], path: string): boolean {
  const verdicts = rules.map(({ base, matcher }) => matcher.test(base ? path.slice(base.length + 1) : path));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** `lib/index.js` is built from `src/index.ts`. */
function hasSourceTwin(root: string, path: string): boolean {
  const twin = path.replace(/(^|\/)(?:lib|bin)\/(.*)\.js$/, '$1src/$2.ts');
  return twin !== path && existsSync(join(root, twin));
}

/** For a built entry, the source file that has most of its path. */
function entryOf(files: SourceFile[], start: string): string | undefined {
  const started = files.find(({ file }) => file === start);
  if (!started?.generated) return started?.file;
  const steps = (file: string): string[] => file.replace(/\.\w+$/, '').split('/');
  const wanted = steps(start);
  const likeness = (file: string): number => {
    const own = steps(file);
    return own.at(-1) === wanted.at(-1)
      ? 100 +
          own.filter((step) => wanted.includes(step)).length * 2 -
          own.length +
          Number(own.includes('src'))
      : 0;
  };
  const [best] = files
    .filter(({ generated }) => !generated)
    .sort((a, b) => likeness(b.file) - likeness(a.file));
  return best && likeness(best.file) > 0 ? best.file : start;
}
