import { InputError } from '../formats/errors.ts';
import { DEFAULT_CAP_USD } from '../formats/limits.ts';
import { DEFAULT_MODEL, EDITOR_PREFIX } from '../formats/names.ts';
import type { Price } from '../formats/run-config.ts';
import { isLoopback } from '../probe/safety.ts';
import { estimate } from './estimate.ts';
import type { OpenModels } from './model.ts';
import { listedTariff } from './prices.ts';
import { accessTo, firstSet, readDotEnv } from './providers/access.ts';
import type { Endpoint } from './providers/dialect.ts';
import { editorModels } from './providers/editor.ts';
import { EndpointModel, type ModelParts } from './providers/endpoint-model.ts';
import { parseModelId, type Provider } from './providers/index.ts';
import { maxOutputTokensOf } from './settings.ts';
import { Budget, type Billing } from './spending.ts';

/** The editor's models share the user's chat quota, whose rate limits are low. */
const EDITOR_CONCURRENCY = 4;

export const openModels: OpenModels = async (specs, options, context) => {
  const dotEnv = await readDotEnv(options.root);
  const listed = firstSet(['EVAL_MODELS'], process.env) ?? firstSet(['EVAL_MODELS'], dotEnv);
  const ids = [specs.join(), listed?.value ?? '', DEFAULT_MODEL].map(idsIn).find((list) => list.length > 0)!;
  const shards = options.shard?.count ?? 1;
  const budget = new Budget((options.maxCost ?? DEFAULT_CAP_USD) / shards);
  const list: EndpointModel[] = [];
  const draftId = options.draftModel ?? ids[0]!;
  for (const id of new Set([...ids, draftId])) {
    if (id.startsWith(EDITOR_PREFIX) && id !== EDITOR_PREFIX) {
      list.push(editorModel({ id, budget, options, context }));
      continue;
    }
    const { provider, name } = parseModelId(id);
    const access = await accessTo(id, provider, dotEnv, context);
    const endpoint = { ...access, model: name, maxOutputTokens: maxOutputTokensOf(id, options.config) };
    const billing = await billingOf(id, provider, endpoint, options.config.models?.[id]?.price);
    const dialect = await provider.connect(endpoint);
    const { cachesFrom } = provider;
    list.push(new EndpointModel({ id, endpoint, dialect, cachesFrom, billing, budget, options, context }));
  }
  return {
    list: list.slice(0, ids.length),
    drafter: list.find(({ id }) => id === draftId)!,
    estimate: (plan, onEstimate) => estimate(plan, list, budget.capUsd, onEstimate, shards),
    spent: () => budget.spent(),
  };
};

function editorModel(parts: Pick<ModelParts, 'id' | 'budget' | 'options' | 'context'>): EndpointModel {
  const { id, options, context } = parts;
  const model = id.slice(EDITOR_PREFIX.length);
  const endpoint = { baseUrl: EDITOR_PREFIX, model, maxOutputTokens: maxOutputTokensOf(id, options.config) };
  const price = options.config.models?.[id]?.price;
  return new EndpointModel({
    ...parts,
    endpoint,
    dialect: editorModels(endpoint, context.host),
    billing: price ? { tariff: () => price, metered: false } : { metered: true },
    options: { ...options, concurrency: options.concurrency ?? EDITOR_CONCURRENCY },
  });
}

function idsIn(commaList: string): string[] {
  return [...new Set(commaList.split(',').map((id) => id.trim()))].filter((id) => id !== '');
}

async function billingOf(
  id: string,
  { pricedAs }: Provider,
  { baseUrl, model }: Endpoint,
  configured: Price | undefined,
): Promise<Billing> {
  if (configured) return { tariff: () => configured, metered: false };
  const metered = isLoopback(baseUrl);
  // A local copy of an open model does not cost what its maker charges.
  if (metered && !pricedAs) return { metered };
  const tariff = await listedTariff(model, pricedAs ? { providerId: pricedAs } : { providerApiUrl: baseUrl });
  if (tariff || metered) return { tariff, metered };
  throw new InputError(
    `No price is known for ${id}, so the spending cap could not hold. Add it to mcp-assay.json, in US dollars ` +
      `for a million tokens: "models": { ${JSON.stringify(id)}: { "price": { "input": …, "output": … } } }`,
  );
}
