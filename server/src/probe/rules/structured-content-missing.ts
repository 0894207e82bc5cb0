import { isObject, member } from '../../formats/json.ts';
import { SPEC } from '../citations.ts';
import { about, answeredCalls, isInvalid, succeeded, type ToolRule } from '../tools/trial.ts';

/** The TypeScript and Python SDKs turn the fault into an error of their own. */
export const SDK_FOUND_NONE = /output.?schema.{0,40}no structured (?:content|output)/i;

export const structuredContentMissing: ToolRule = {
  id: 'structured-content-missing',
  code: 'AX8004',
  group: 'behaviour',
  severity: 'error',
  summary: 'A tool declares an `outputSchema`, but a successful result has no `structuredContent`.',
  rationale:
    'The official clients throw on such a result, so the model never sees its text. Under a revision before 2025-06-18, which had no output schemas, this is a warning.',
  citations: [SPEC.tools],
  remedy: 'Return "structuredContent" from every successful path, the empty one too, or drop "outputSchema".',
  *judge(trial, revision) {
    if (!isObject(trial.tool.fields.outputSchema)) return;
    for (const call of answeredCalls(trial).filter((each) => !isInvalid(each))) {
      const { reply, reading } = call;
      const result = reply.kind === 'result' && succeeded(call) ? reply.result : undefined;

      const lacks =
        result === undefined
          ? SDK_FOUND_NONE.test(reading.text)
          : member(result, 'structuredContent') === undefined;
      if (!lacks) continue;
      yield {
        ...about(trial, call, ['outputSchema']),
        severity: revision < '2025-06-18' ? 'warning' : undefined,
        message: `${trial.tool.name} declares an outputSchema, but called ${call.how} it returns no structuredContent. Hosts reject the result.`,
      };
    }
  },
};
