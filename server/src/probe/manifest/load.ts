import { createHash } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';
import { advice } from '../../formats/advice.ts';
import { InputError } from '../../formats/errors.ts';
import type { Location } from '../../formats/finding.ts';
import { member, type Path } from '../../formats/json.ts';
import { exceedsDepth, tooDeep } from '../../formats/limits.ts';
import { PROBE_MANIFEST_FILE, type ProbeKind } from '../../formats/names.ts';
import { manifestFaults } from '../../formats/probe-manifest-faults.ts';
import { ProbeManifest, type ProbeCase } from '../../formats/probe-manifest.ts';
import { listOf } from '../../formats/words.ts';
import { JsoncFile } from '../../locate/jsonc.ts';
import { shapeFaults } from '../../locate/shape.ts';
import { readText, readTextIfPresent, workspacePath } from '../../workspace/files.ts';

const SHOWN_FAULTS = 10;

/** A sound manifest that knows where each of its parts is written. */
export class ManifestFile {
  readonly manifest: ProbeManifest;
  /** Of its content, so that comments and line endings do not count. */
  readonly sha256: string;
  private readonly jsonc: JsoncFile;
  private readonly positions: Map<ProbeCase, number>;

  /** Throws an input error with a line for each fault. `folder` is absolute. */
  constructor(
    readonly name: string,
    text: string,
    readonly folder: string,
  ) {
    this.jsonc = new JsoncFile(name, text);
    const value = this.jsonc.strictValue();
    if (exceedsDepth(value)) throw tooDeep(name);
    const content = JSON.stringify(value);
    this.sha256 = createHash('sha256').update(content).digest('hex');
    // Not zod's copy, which would lose an argument that is called __proto__.
    this.manifest = JSON.parse(content) as ProbeManifest;
    const version = member(value, 'version');
    if (typeof version === 'number' && version > 1) {
      throw this.errorAt(['version'], `This manifest has version ${version}; only version 1 can be read.`);
    }
    const { error } = ProbeManifest.safeParse(this.manifest);
    const faults: { path: Path; anchor?: 'key'; message: string }[] = error
      ? shapeFaults(error, value)
      : manifestFaults(this.manifest);
    const lines = faults
      .slice(0, SHOWN_FAULTS)
      .map(({ path, anchor, message }) => this.errorAt(path, message, anchor).message);
    if (lines.length > 0) throw new InputError(lines.join('\n'));
    this.positions = new Map(this.manifest.probes.map((probe, index) => [probe, index]));
  }

  pathOf(probe: ProbeCase, ...within: Path): Path {
    return ['probes', this.positions.get(probe)!, ...within];
  }

  locate(path: Path): Location {
    return this.jsonc.locate(path);
  }

  errorAt(path: Path, message: string, anchor?: 'key'): InputError {
    return this.jsonc.errorAt(this.jsonc.locate(path, anchor), message);
  }

  /** The cases to run: those of these kinds and ids, or all. Refuses what needs a permission that was not given. */
  select(
    kinds: readonly ProbeKind[] | undefined,
    allowMutation: boolean,
    ids?: readonly string[],
  ): ProbeCase[] {
    const { probes } = this.manifest;
    const stranger = ids?.find((id) => !probes.some((each) => each.id === id));
    if (stranger !== undefined) throw new InputError(`${this.name} has no case "${stranger}".`);
    const selected = probes.filter(
      ({ probe, id }) => (kinds?.includes(probe) ?? true) && (ids?.includes(id) ?? true),
    );
    if (kinds && selected.length === 0) {
      throw new InputError(
        `${this.name} has no case of the kind ${listOf(kinds.map((kind) => `"${kind}"`))}.`,
      );
    }
    const guarded = allowMutation ? undefined : selected.find(({ sandbox }) => sandbox);
    if (guarded) {
      const what = guarded.access === 'mutating' ? 'is mutating' : 'sets up a sandbox';
      throw this.errorAt(
        this.pathOf(guarded, 'id'),
        `The case "${guarded.id}" ${what}, so nothing was run. If the server's data can be thrown away, ${advice({ terminal: 'add --allow-mutation', editor: 'run it from the Testing view, which asks first' })}.`,
      );
    }
    return selected;
  }
}

/** The named manifest, or else the workspace's own if it has one. */
export async function loadManifest(root: string, named?: string): Promise<ManifestFile | undefined> {
  const file = named === undefined ? join(root, PROBE_MANIFEST_FILE) : resolve(root, named);
  const name = workspacePath(root, file);
  const text = await (named === undefined ? readTextIfPresent : readText)(file, name);
  return text === undefined ? undefined : new ManifestFile(name, text, dirname(file));
}
