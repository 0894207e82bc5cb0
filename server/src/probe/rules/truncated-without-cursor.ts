import { isObject } from '../../formats/json.ts';
import { parametersOf } from '../arguments/shape.ts';
import { itemsOf, type Reading } from '../tools/reading.ts';
import { about, answeredCalls, succeeded, type ToolRule } from '../tools/trial.ts';

const PAGING = /cursor|offset|^page$|page.?(?:token|num|index)|^skip|^start|after|before|^from|next|continu/i;
const EDGE = 300;
const SAYS_CUT =
  /(?<!not )\btruncated\b|\b(?:showing|first) (?:first )?\d+ (?:\w+ )?of \d+|(?:\.\.\.|…) ?(?:and )?\d+ more|\b\d+ more (?:\w+ )?(?:not shown|omitted)|more (?:results|items) (?:are )?available/i;

export const truncatedWithoutCursor: ToolRule = {
  id: 'truncated-without-cursor',
  code: 'AX0143',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A result says that it was cut short, and the tool has no parameter that fetches the rest.',
  rationale:
    'The model cannot reach the rest, so it answers from a part or calls again in vain. It is only advice where our own low limit caused the cut, or the result says how to narrow the request.',
  citations: [],
  remedy: 'Take a cursor or an offset, and return the value that fetches the next page.',
  *judge(trial) {
    if (parametersOf(trial.tool.fields.inputSchema).some(({ name }) => PAGING.test(name))) return;
    const call = answeredCalls(trial).find((each) => succeeded(each) && isCut(each.reading));
    if (!call) return;
    const steers = /\b(?:narrow|refine|more specific|(?:raise|increase) )/i.test(
      call.reading.text.slice(-EDGE),
    );
    yield {
      ...about(trial, call),
      severity: call.kind === 'limit' || steers ? 'info' : undefined,
      message: `The result of ${trial.tool.name} is truncated, and the tool takes no cursor or offset, so a model cannot get the rest.`,
    };
  },
};

function isCut(reading: Reading): boolean {
  const { data, text } = reading;
  const shown = itemsOf(reading)?.length;
  if (shown === undefined && !/^\s*\{/.test(text)) {
    const said = SAYS_CUT.exec(`${text.slice(0, EDGE)}\n${text.slice(-EDGE)}`)?.[0];
    return said !== undefined && !/\b(\d+) (?:\w+ )?of \1$/.test(said);
  }
  return Object.entries(isObject(data) ? data : {}).some(([key, value]) =>
    /^total_?(?:count|results|matches)$/i.test(key)
      ? Number(value) > (shown ?? Infinity)
      : /^(?:is_?)?truncated$|^(?:has_?)?more$/i.test(key) && value === true,
  );
}
