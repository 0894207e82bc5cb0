import { digestOf } from '../compare/digests.ts';
import type { Json } from '../formats/json.ts';
import { sortedBy } from '../formats/lists.ts';
import type { ToolContract } from '../formats/probe-report.ts';
import { Tool } from '../lint/tool.ts';
import { classOf } from './safety.ts';

const PROSE_KEYWORDS = ['description', 'title', 'examples', '$comment'];

/** What callers rely on, by tool name. Texts are kept as a digest: enough to see that they changed. */
export function contractOf(entries: readonly Json[]): ToolContract[] {
  const contracts = entries.flatMap((entry): ToolContract[] => {
    const tool = new Tool(JSON.parse(JSON.stringify(entry)) as Json);
    if (tool.name === '') return [];
    const texts = [JSON.stringify([tool.fields.title, tool.description])];
    for (const { schema, propertyName } of tool.nodes) {
      for (const keyword of PROSE_KEYWORDS.filter((each) => each in schema)) {
        texts.push(JSON.stringify([propertyName, keyword, schema[keyword]]));
        delete schema[keyword];
      }
    }
    const text_digest = digestOf(texts.sort().join());
    const { inputSchema, outputSchema } = tool.fields;
    return [
      {
        name: tool.name,
        class: classOf(tool),
        input_schema: inputSchema,
        output_schema: outputSchema,
        text_digest,
      },
    ];
  });
  return sortedBy(contracts, ({ name }) => name);
}
