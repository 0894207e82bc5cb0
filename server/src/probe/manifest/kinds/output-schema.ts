import { isObject, member, toPointer } from '../../../formats/json.ts';
import { faultsOf } from '../../arguments/validator.ts';
import type { Probe } from '../case-run.ts';
import { CaseFailure } from '../failure.ts';

export const outputSchema: Probe<'output-schema'> = async (probe, run) => {
  const { outputSchema: schema = null } = run.tool(probe.tool);
  if (schema === null) {
    run.notExercised = `${probe.tool} declares no outputSchema, so it was not called.`;
    return;
  }
  const { result, evidence } = await run.succeed(probe, 'output-schema-declared-but-missing');
  const content = result.structuredContent;
  // Only the stateless revision lets a tool return null.
  if (content === undefined || (content === null && !run.client.modern)) {
    const message = `${probe.tool} declares an outputSchema, but its result has no structuredContent.`;
    throw new CaseFailure('output-schema-declared-but-missing', message, evidence);
  }
  const required = member(schema, 'required');
  const absent =
    Array.isArray(required) && isObject(content)
      ? required.find((name) => typeof name === 'string' && !Object.hasOwn(content, name))
      : undefined;
  if (absent !== undefined) {
    const message = `The structuredContent of ${probe.tool} lacks "${absent}", which its outputSchema requires.`;
    throw new CaseFailure('output-schema-field-missing', message, evidence);
  }
  const faults = faultsOf(schema, content);
  if (!faults) {
    const message = `No result can fit the outputSchema of ${probe.tool}: it is invalid, loops or refers outside itself.`;
    throw new CaseFailure('output-schema-invalid-result', message, evidence);
  }
  const [fault] = faults;
  if (!fault) return;
  throw new CaseFailure(
    'output-schema-invalid-result',
    `The structuredContent of ${probe.tool} breaks a "${fault.keyword}" in its outputSchema.`,
    [...evidence, { kind: 'received', text: `/structuredContent${toPointer(fault.path)} ${fault.message}` }],
  );
};
