import type { ModelPrice } from '@pydantic/genai-prices';
import type { Price } from '../formats/run-config.ts';
import type { Usage } from '../formats/trial.ts';

/** The price of a request with so many input tokens: long ones cost more at some providers. */
export type Tariff = (inputTokens: number) => Price;

/** From the bundled price list, which is never updated over the network. */
export async function listedTariff(
  name: string,
  where: { providerId: string } | { providerApiUrl: string },
): Promise<Tariff | undefined> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const listed = calcPrice({}, name, where)?.model_price;
  if (listed?.input_mtok === undefined || listed.output_mtok === undefined) return undefined;
  return (tokens) => ({
    input: rateAt(listed.input_mtok, tokens)!,
    output: rateAt(listed.output_mtok, tokens)!,
    cache_read: rateAt(listed.cache_read_mtok, tokens),
    cache_write: rateAt(listed.cache_write_mtok, tokens),
  });
}

function rateAt(rate: ModelPrice[string], tokens: number): number | undefined {
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast(({ start }) => tokens > start)?.price ?? rate.base;
}

export function costOf(usage: Usage, tariff: Tariff): number {
  const { input, output, cache_read = input, cache_write = input } = tariff(usage.input);
  const fresh = usage.input - usage.cache_read - usage.cache_write;
  const cached = usage.cache_read * cache_read + usage.cache_write * cache_write;
  return (fresh * input + cached + usage.output * output) / 1e6;
}

/** The most that these tokens can cost, whatever the cache does. */
export function worstCostOf({ input, output }: Pick<Usage, 'input' | 'output'>, tariff: Tariff): number {
  const price = tariff(input);
  const dearest = Math.max(price.input, price.cache_read ?? 0, price.cache_write ?? 0);
  return (input * dearest + output * price.output) / 1e6;
}
