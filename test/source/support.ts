import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Placer } from '../../server/src/jobs/place.ts';
import { applyPatches } from '../../server/src/locate/apply-edits.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { workspace } from '../support/cli.ts';

export const object = (properties = {}, rest = {}) => ({ type: 'object', properties, ...rest });
export const string = (description?) => ({
  type: 'string',
  ...(description === undefined ? {} : { description }),
});
export const tool = (name, description, properties = {}, rest = {}) => ({
  name,
  ...(description === undefined ? {} : { description }),
  inputSchema: object(properties),
  ...rest,
});

/** `0.query/description` is short for `/tools/0/inputSchema/properties/query/description`. */
export const pointerOf = (short) =>
  short
    .replace(/^(\d+)\./, '$1/inputSchema.')
    .replaceAll('.', '/properties/')
    .replace(/^\d/, '/tools/$&');

export const findingAt = (short, rest = {}) => ({
  rule: 'example',
  code: 'AX0000',
  severity: 'warning',
  message: 'Example.',
  pointer: pointerOf(short),
  ...rest,
});

export function patchAt(short, change) {
  const pointer = pointerOf(short);
  const cursor = change.value === '' ? pointer : undefined;
  const operations = [{ op: 'set', pointer, ...change }];
  return findingAt(short, { patches: [{ title: 'Example', safety: 'review', operations, cursor }] });
}

const RUNNERS = { py: ['python'], go: ['go', 'run'] };

/** A workspace whose server starts from the first file, unless a command is given. */
export function server(files, served, { command = undefined, launch = undefined } = {}) {
  const root = workspace(files);
  const [entry] = Object.keys(files);
  const [program, ...args] = command ?? [...(RUNNERS[entry.split('.').at(-1)] ?? ['node']), entry];
  const catalog = { server: { name: 'example' }, ...(Array.isArray(served) ? { tools: served } : served) };
  const placer = new Placer(root, {
    launch: launch ?? { transport: 'stdio', command: program, args, cwd: root, env: {} },
    secrets: [],
    unconfirmed: false,
  });
  const linesOf = (file) => new Lines(file, readFileSync(join(root, file), 'utf8').replace(/^\uFEFF/, ''));
  const place = (findings) => placer.place(findings, catalog);
  return {
    root,
    place,
    /** For each pointer, the line and the text that is underlined. */
    async underlined(...pointers) {
      const placed = await place(pointers.map((pointer) => findingAt(pointer)));
      return Object.fromEntries(
        placed.map(({ location }, index) => {
          if (location.file.startsWith('.mcp-assay/')) return [pointers[index], 'catalog'];
          const lines = linesOf(location.file);
          const { start, end } = lines.span(location);
          const where = `${location.file === entry ? '' : `${location.file}:`}${location.line}`;
          const text = lines.text.slice(start, end).split(/\r?\n/)[0];
          return [pointers[index], `${where} ${text}${location.read_only ? ' (read-only)' : ''}`];
        }),
      );
    },
    /** The file after the first finding's patch, with ‸ at the cursor; undefined if it has no edits. */
    async patched(...findings) {
      const [patch] = (await place(findings))[0].patches;
      if (!patch.edits) return undefined;
      const edits = patch.edits.map((edit) =>
        edit.cursor === undefined
          ? edit
          : {
              ...edit,
              new_text: `${edit.new_text.slice(0, edit.cursor)}‸${edit.new_text.slice(edit.cursor)}`,
            },
      );
      return applyPatches(linesOf(edits[0].location.file), [{ ...patch, edits }]).text;
    },
  };
}

export async function expectPlaces(files, catalog, expected, options?) {
  expect(await server(files, catalog, options).underlined(...Object.keys(expected))).toEqual(expected);
}
