import { wordsOf } from '../../lint/text/words.ts';
import { SPEC } from '../citations.ts';
import {
  about,
  answeredCalls,
  isInvalid,
  parameterPath,
  type AnsweredCall,
  type ToolRule,
} from '../tools/trial.ts';

const RUNTIME_FAULT =
  /cannot (?:read|destructure) propert|is not (?:a function|iterable|defined)|'\w+' object (?:has no attribute|is not)|\b(?:Key|Attribute|Index|Reference)Error\b|NullPointerException|nil pointer|interface conversion|index out of range|\[object Object\]/i;
const BARE_KEY = /^(?:(?:unexpected )?error(?: executing tool| calling tool)?[ ']*: )?'\w+'$/i;
const SAYS_NOTHING = new Set(
  `a an the error errors exception failed failure fail internal server unknown unexpected something went wrong occurred
  has invalid bad request argument arguments param params parameter parameters input tool call execution executing
  operation mcp code oops undefined null none please try again later e err`.split(/\s+/),
);
const SAYS_WHAT_IS_WANTED =
  /\b(?:expected|must be|should be|not of type|not one of|required|invalid type|missing field|unmarshal|minimum|maximum)/i;

export const showsRuntimeFault = (text: string): boolean => RUNTIME_FAULT.test(text.slice(0, 1000));

export const opaqueError: ToolRule = {
  id: 'opaque-error',
  code: 'AX8010',
  group: 'behaviour',
  severity: 'warning',
  summary: 'An error gives a model nothing to act on.',
  rationale:
    'The text is all that a model has to mend its call with. An empty or generic one, a raw exception, or a refusal that names neither the parameter nor what it should be, leads to the same call again.',
  citations: [SPEC.tools],
  remedy: 'Say which parameter is wrong, what it must be, and what to try next.',
  *judge(trial) {
    for (const call of answeredCalls(trial)) {
      const fault = call.reading.flagged && faultOf(trial.tool.name, call);
      if (!fault) continue;
      yield {
        ...about(trial, call, parameterPath(trial, call)),
        message: `Called ${call.how}, ${trial.tool.name} answers with ${fault}, so a model cannot tell what to change.`,
      };
    }
  },
};

function faultOf(tool: string, call: AnsweredCall): string | undefined {
  const { text, data } = call.reading;
  const said = (text || JSON.stringify(data ?? '')).slice(0, 5000);
  if (showsRuntimeFault(said)) return 'a raw exception as its error text';
  if (BARE_KEY.test(said.replace(tool, '')))
    return 'only a quoted name, which is how Python prints a KeyError';
  const words = wordsOf(said.replaceAll(tool, ''));
  if (words.length === 0) return 'an empty error text';
  const namesParameter =
    call.parameter !== undefined && ` ${words.join(' ')} `.includes(` ${wordsOf(call.parameter).join(' ')} `);
  if (namesParameter || /unknown tool/i.test(said)) return undefined;
  if (words.every((word) => SAYS_NOTHING.has(word) || /^e?\d+$/.test(word)))
    return 'a generic, opaque error text';
  if (!isInvalid(call) || call.parameter === undefined || SAYS_WHAT_IS_WANTED.test(said)) return undefined;
  return 'a vague error text that does not name the parameter';
}
