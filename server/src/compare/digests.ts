// mcpeval's reports hold digests in place of schemas: enough to see parameters come and go, but no direction.
import { createHash } from 'node:crypto';
import type { ContractChange } from '../formats/diff.ts';
import { isObject, member } from '../formats/json.ts';
import type { ToolContract } from '../formats/probe-report.ts';

const DIGEST_LENGTH = 16;

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);
}

interface Parameter {
  name?: string;
  required: boolean;
  constraints?: string;
}

function parametersOf({ digests, input_schema }: ToolContract): Map<string, Parameter> {
  const declared = member(input_schema, 'properties');
  const required =
    digests?.required ??
    [member(input_schema, 'required') ?? []].flat().map((name) => digestOf(String(name)));
  const entries: [string, Omit<Parameter, 'required'>][] = digests
    ? Object.entries(digests.parameters).map(([key, constraints]) => [key, { constraints }])
    : Object.keys(isObject(declared) ? declared : {}).map((name) => [digestOf(name), { name }]);
  return new Map(
    entries.map(([key, parameter]) => [key, { ...parameter, required: required.includes(key) }]),
  );
}

export function digestChanges(before: ToolContract, after: ToolContract): ContractChange[] {
  const [old, current] = [parametersOf(before), parametersOf(after)];
  const changes = [...new Set([...old.keys(), ...current.keys()])].flatMap((key): ContractChange[] => {
    const [was, is] = [old.get(key), current.get(key)];
    const change = (label: string, severity: ContractChange['severity'], what: string): ContractChange[] => [
      {
        change: `parameter-${label}`,
        severity,
        side: 'input',
        path: is?.name ?? was?.name,
        message: `A parameter ${what}.`,
      },
    ];
    if (!is) return change('removed', 'breaking', 'is removed');
    if (is.required && !was?.required) return change('required', 'breaking', 'is now required');
    if (!was) return change('added', 'additive', 'is new');
    if (was.constraints && is.constraints && was.constraints !== is.constraints)
      return change('changed', 'review', 'has other constraints');
    return was.required && !is.required ? change('optional', 'compatible', 'is no longer required') : [];
  });
  const [was, is] = [before.digests?.output_schema, after.digests?.output_schema];
  if (was && is && was !== is)
    changes.push({
      change: 'output-changed',
      severity: 'review',
      side: 'output',
      message: 'The output schema differs.',
    });
  return changes;
}
