import type { Finding } from '../../formats/finding.ts';
import { isObject } from '../../formats/json.ts';
import { sum } from '../../formats/lists.ts';
import type { LostCheck } from '../../formats/readiness.ts';
import { toolTokens } from '../../lint/tokens.ts';
import type { Tool } from '../../lint/tool.ts';
import { shapeOf, typeOf } from '../arguments/shape.ts';
import { classOf } from '../safety.ts';
import type { Entry } from './entry.ts';

const SHORTEST_DESCRIPTION = 40;

interface CatalogCheck {
  id: string;
  reason: string;
  hint: string;
  /** Undefined where it does not apply. */
  passes(tool: Tool): boolean | undefined;
}

const eachParameter =
  (test: (shape: ReturnType<typeof shapeOf>) => boolean) =>
  ({ parameters, fields }: Tool): boolean | undefined =>
    parameters.length === 0
      ? undefined
      : parameters.every(({ value }) => test(shapeOf(fields.inputSchema ?? null, value)));

const CHECKS: CatalogCheck[] = [
  {
    id: 'description',
    reason: 'short-description',
    hint: `Describe the tool in at least ${SHORTEST_DESCRIPTION} characters.`,
    passes: ({ description }) => description.trim().length >= SHORTEST_DESCRIPTION,
  },
  {
    id: 'parameters-described',
    reason: 'undescribed-parameters',
    hint: 'Describe every parameter.',
    passes: eachParameter(({ description }) => typeof description === 'string' && description.trim() !== ''),
  },
  {
    id: 'parameters-typed',
    reason: 'untyped-parameters',
    hint: 'Give every parameter a type.',
    passes: eachParameter((shape) => (typeOf(shape) ?? shape.enum ?? shape.const) !== undefined),
  },
  {
    id: 'read-only-declared',
    reason: 'read-only-undeclared',
    hint: 'Set readOnlyHint to true or false.',
    passes: ({ annotations }) => typeof annotations.readOnlyHint === 'boolean',
  },
  {
    id: 'destructive-declared',
    reason: 'destructive-undeclared',
    hint: 'Set destructiveHint on a tool that writes.',
    passes: (tool) =>
      classOf(tool) === 'writer' ? typeof tool.annotations.destructiveHint === 'boolean' : undefined,
  },
  {
    id: 'output-schema',
    reason: 'no-output-schema',
    hint: 'Declare an outputSchema.',
    passes: ({ fields }) => isObject(fields.outputSchema),
  },
];

/** A tool that some host rejects earns nothing, however well it is described. */
export function catalogEntries(tools: readonly Tool[], linted: readonly Finding[]): Entry[] {
  const rejected = new Map(
    linted.filter(({ severity }) => severity === 'error').map(({ tool, rule }) => [tool, rule]),
  );
  return tools.map((tool) => {
    const failed = (id: string, reason: string, hint: string): LostCheck => ({
      id,
      tool: tool.name,
      status: 'failed',
      reason,
      hint,
    });
    const rule = rejected.get(tool.name);
    if (rule)
      return { share: 0, lost: [failed('valid', rule, 'Mend the errors that `lint` reports for the tool.')] };
    const applied = CHECKS.filter((check) => check.passes(tool) !== undefined);
    const lost = applied
      .filter((check) => !check.passes(tool))
      .map(({ id, reason, hint }) => failed(id, reason, hint));
    return { share: 1 - lost.length / applied.length, lost };
  });
}

export function contextEntries(tools: readonly Tool[]): Entry[] {
  const sized = tools
    .map(({ name, raw }) => ({ name, tokens: toolTokens(raw) }))
    .sort((a, b) => b.tokens - a.tokens);
  const total = sum(sized, ({ tokens }) => tokens);
  const [heaviest] = sized;
  return [
    costEntry(3, total, [2000, 40_000], {
      id: 'catalog',
      reason: 'catalog-heavy',
      hint: 'Offer fewer tools, or shorter ones.',
    }),
    costEntry(1, heaviest?.tokens ?? 0, [500, 5000], {
      id: 'heaviest-tool',
      tool: heaviest?.name,
      reason: 'tool-heavy',
      hint: "Shorten the tool's description and schema.",
    }),
  ];
}

/** Full marks up to `free` tokens and none from `most`; each doubling between them costs the same. */
function costEntry(
  weight: number,
  tokens: number,
  [free, most]: [number, number],
  check: Omit<LostCheck, 'status'>,
): Entry {
  const share = Math.max(0, Math.min(1, Math.log(most / tokens) / Math.log(most / free)));
  return { share, weight, lost: share < 1 ? [{ ...check, status: 'failed' }] : [] };
}
