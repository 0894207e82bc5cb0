import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import type { JsonObject } from '../server/src/formats/json.ts';

const VERBS = ['get', 'list', 'create', 'update', 'delete', 'search', 'archive', 'export'];
const NOUNS =
  `account alert budget calendar channel comment contact contract device draft event folder invoice
  label lesson message note order owner payment photo plan policy project receipt region report review role room
  schedule shipment site survey task team ticket vendor visit webhook`.split(/\s+/);

const noun = fc.constantFrom(...NOUNS);
const parameter = fc
  .tuple(noun, noun, fc.constantFrom('string', 'integer', 'boolean'), fc.nat(9))
  .map(([owner, part, type, luck]) => {
    const description =
      luck === 0 ? undefined : `Which ${part} of the ${owner} to use, as the ${owner} names it.`;
    return [`${owner}_${part}`, { type, description }] as const;
  });
const tool = fc.tuple(fc.constantFrom(...VERBS), noun, noun, noun, fc.array(parameter, { maxLength: 8 }));

/** The same tools on every machine. One parameter in ten has no description. */
export function seededCatalog(size: number): { tools: JsonObject[] } {
  const tools = fc.sample(tool, { seed: 1, numRuns: size, unbiased: true });
  return {
    tools: tools.map(([verb, owner, part, detail, parameters], index) => ({
      name: `${verb}_${owner}_${part}_${index}`,
      description: `Use this to ${verb} the ${part} of one ${owner}. Returns its ${detail} and its id.`,
      inputSchema: { type: 'object', properties: Object.fromEntries(parameters) },
      annotations: { readOnlyHint: ['get', 'list', 'search'].includes(verb) },
    })),
  };
}

/** The folder's catalogs, the smallest first. */
export function catalogsIn(folder: string): string[] {
  const files = readdirSync(folder).flatMap((name) =>
    name.endsWith('tools.json') ? join(folder, name) : [],
  );
  if (files.length === 0) throw new Error(`${folder} holds no *.tools.json.`);
  return files.sort((a, b) => statSync(a).size - statSync(b).size);
}

export interface Sample {
  name: string;
  text: string;
  isLarge: boolean;
}

/** The corpus's median and largest catalog, or else two seeded ones. The large one comes minified and indented. */
export function samples(corpus?: string): Sample[] {
  const files = corpus ? catalogsIn(corpus) : [];
  const pick = (file: string | undefined, size: number): [string, unknown] =>
    file
      ? [basename(file, '.tools.json'), JSON.parse(readFileSync(file, 'utf8'))]
      : [`${size.toLocaleString('en')} seeded tools`, seededCatalog(size)];
  const [small, large] = [pick(files[files.length >> 1], 20), pick(files.at(-1), 3000)];
  return [sample(...small, 2, false), sample(...large, 0, true), sample(...large, 2, true)];
}

function sample(name: string, catalog: unknown, indent: number, isLarge: boolean): Sample {
  const text = JSON.stringify(catalog, null, indent);
  const size =
    text.length < 1e6 ? `${Math.round(text.length / 1e3)} kB` : `${(text.length / 1e6).toFixed(1)} MB`;
  return { name: `${name}, ${size} ${indent ? 'indented' : 'minified'}`, text, isLarge };
}
