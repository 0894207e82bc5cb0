import { member } from '../../formats/json.ts';
import { itemsOf } from '../tools/reading.ts';
import {
  about,
  answeredCalls,
  parameterPath,
  succeeded,
  type AnsweredCall,
  type ToolRule,
} from '../tools/trial.ts';

/** One item may take many lines, so plain text must be far too long before we say so. */
const LINES_PER_ITEM = 500;

export const limitIgnored: ToolRule = {
  id: 'limit-ignored',
  code: 'AX8008',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A tool returns more items than its limit parameter asks for.',
  rationale: 'The limit is the only way that a model has to keep a result small.',
  citations: [],
  remedy: 'Apply the limit to the result, or take the parameter out of the schema.',
  *judge(trial) {
    const calls = answeredCalls(trial).filter(succeeded);
    const [unlimited, limited] = (['valid', 'limit'] as const).map((kind) =>
      calls.find((call) => call.kind === kind),
    );
    if (!unlimited || !limited?.parameter) return;
    const limit = Number(member(limited.arguments, limited.parameter));
    // If the limit made no difference and the result is longer, it is no second list that we counted.
    if (sizeOf(limited) <= limit || sizeOf(limited) < sizeOf(unlimited)) return;
    yield {
      ...about(trial, limited, parameterPath(trial, limited)),
      message: `${trial.tool.name} ignores "${limited.parameter}": asked for ${limit}, it returns as many items as ever, so a model cannot keep the result small.`,
    };
  },
};

function sizeOf({ reading }: AnsweredCall): number {
  if (reading.data !== undefined) {
    const lists = Array.isArray(reading.data)
      ? 1
      : Object.values(reading.data ?? {}).filter(Array.isArray).length;
    return lists === 1 ? (itemsOf(reading)?.length ?? 0) : 0;
  }
  const lines = reading.text.split('\n');
  // Lines that all begin alike, but for their numbers, are the items of a list.
  const openings = new Set(lines.map((line) => /^[A-Za-z#-]{0,12}\d+\W/.exec(line)?.[0].replace(/\d+/, '0')));
  return openings.size === 1 && !openings.has(undefined) ? lines.length : lines.length / LINES_PER_ITEM;
}
