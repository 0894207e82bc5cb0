import { isObject, member, valueAt, type Json, type Path } from '../../formats/json.ts';
import { listOf, quoting } from '../../formats/words.ts';
import { faultsOf } from '../arguments/validator.ts';
import { SPEC } from '../citations.ts';
import { about, answeredCalls, isInvalid, type ToolRule } from '../tools/trial.ts';
import { SDK_FOUND_NONE } from './structured-content-missing.ts';

/** How the TypeScript, Python and Go SDKs report a result that they have refused to send. */
export const SDK_REFUSED_OUTPUT =
  /output validation error|invalid structured content|validating tool output/i;

export const structuredContentMismatch: ToolRule = {
  id: 'structured-content-mismatch',
  code: 'AX8005',
  group: 'behaviour',
  severity: 'error',
  summary: "A result's `structuredContent` does not fit the tool's `outputSchema`.",
  rationale:
    'The official clients check it and throw, and the official servers replace it with an error, so the model never sees the result. `format` is not checked.',
  citations: [SPEC.tools],
  remedy: 'Make the value fit, or widen "outputSchema" to what the tool really returns, nulls included.',
  *judge(trial) {
    const { name, fields } = trial.tool;
    if (!isObject(fields.outputSchema)) return;
    for (const call of answeredCalls(trial).filter((each) => !isInvalid(each))) {
      const { reply, reading } = call;
      if (reading.flagged && SDK_REFUSED_OUTPUT.test(reading.text) && !SDK_FOUND_NONE.test(reading.text)) {
        yield {
          ...about(trial, call, ['outputSchema']),
          message: `The structuredContent of ${name} does not fit its outputSchema, so the server's SDK sends an error in its place.`,
        };
      }
      const content =
        reply.kind === 'result' && !reading.flagged ? member(reply.result, 'structuredContent') : undefined;
      const faults = content === undefined ? [] : (faultsOf(fields.outputSchema, content) ?? []);
      if (!faults[0]) continue;
      const said = new Set(faults.map(({ path, message }) => `${nameOf(path)} ${message}`));
      yield {
        ...about(trial, call, ['outputSchema', ...placeIn(fields.outputSchema, faults[0].path)]),
        message: `The structuredContent of ${name} does not fit its outputSchema${quoting(listOf([...said], 3))}. Hosts reject the result.`,
      };
    }
  },
};

const isIndex = (step: string | number): boolean => /^\d+$/.test(String(step));

function nameOf(path: Path): string {
  const name = path.map((step) => (isIndex(step) ? '[]' : `.${step}`)).join('');
  return name ? `"${name.replace(/^\./, '')}"` : 'it';
}

/** The subschema for a place in the value, as far as it can be followed. */
function placeIn(schema: Json | undefined, [step, ...rest]: Path): Path {
  if (step === undefined) return [];
  const next = isIndex(step) ? ['items'] : ['properties', step];
  const inner = valueAt(schema, next);
  return isObject(inner) ? [...next, ...placeIn(inner, rest)] : [];
}
