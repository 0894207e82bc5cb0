import { lintCatalog } from '../../server/src/lint/engine.ts';
import { CATALOG_RULES } from '../../server/src/lint/rules/index.ts';

export { example as tool } from '../../server/src/lint/text/example.ts';

/** The findings of one rule on a catalog, a list of tools or one tool. */
export function findings(id, input, options = {}) {
  const catalog = Array.isArray(input) ? { tools: input } : input.tools ? input : { tools: [input] };
  return lintCatalog(catalog, { ...options, rules: CATALOG_RULES.filter((rule) => rule.id === id) });
}

export const messages = (id, input) => findings(id, input).map(({ message }) => message);

export const warns = (id, input) => findings(id, input).some(({ severity }) => severity === 'warning');

/** The value that the first finding's first patch sets. */
export const patchedTo = (id, input) => (findings(id, input)[0].patches[0].operations[0] as any).value;
