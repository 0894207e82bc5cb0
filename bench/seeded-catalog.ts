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
