import { wordsOf } from '../../lint/text/words.ts';
import { about, answeredCalls, isInvalid, succeeded, type ToolRule } from '../tools/trial.ts';

const READ = 20_000;
const PLACEHOLDERS: [RegExp, string][] = [
  [
    /\[object Promise\]|Promise \{ <pending> \}|<coroutine object [\w.<>]{1,200} at 0x/,
    'a promise that was never awaited',
  ],
  [/\[object (?:Object|Map|Set|Response)\]/, '"[object …]"'],
  [/<(?:[\w.]{1,200} object|generator object [\w.<>]{1,200}) at 0x[\da-fA-F]+>/, "a Python object's address"],
  [/%!\w\((?:MISSING|[\w.*[\]]{1,80}=)/, "one of Go's formatting errors"],
];
/** Such a tool returns what others wrote, or what a program printed. */
const RETURNS_FOREIGN_TEXT =
  /\b(?:logs?|errors?|files?|echo|code|source|console|eval\w*|issues?|comments?|messages?|docs?|pages?|diff)\b/;

export const unserializedResult: ToolRule = {
  id: 'unserialized-result',
  code: 'AX8016',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A result holds the placeholder that a language prints for an object, in place of its data.',
  rationale:
    'An object in a template string, or a missing await, gives text such as "[object Object]". The call counts as a success, and the model has no data to answer from. Tools that return files, logs, code or what people wrote are left alone.',
  citations: [],
  remedy: 'Await the value and serialize it: JSON.stringify, json.dumps or json.Marshal.',
  *judge(trial) {
    if (RETURNS_FOREIGN_TEXT.test(wordsOf(trial.tool.name).join(' '))) return;
    for (const call of answeredCalls(trial).filter((each) => !isInvalid(each) && succeeded(each))) {
      const text = call.reading.text.slice(0, READ);
      const [, placeholder] = PLACEHOLDERS.find(([pattern]) => pattern.test(text)) ?? [];
      if (!placeholder) continue;
      yield {
        ...about(trial, call),
        message: `The result of ${trial.tool.name} shows ${placeholder} in place of data, so a model has nothing to answer from.`,
      };
    }
  },
};
