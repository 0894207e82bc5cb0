import { toolTokens } from '../server/src/lint/tokens.ts';
import { openPage, pagePeakMb } from './page.ts';
import { FRAME, type Row } from './row.ts';
import { seededCatalog } from './catalogs.ts';

const QUERY = 'search invoice owner';

/** In the page: the median time from a key to the list and the first match's form being laid out. */
const typing = `(async () => {
  const input = document.querySelector('.items input');
  const [query, times, tallies] = [${JSON.stringify(QUERY)}, [], new Set()];
  const lengths = [...query].map((_, at) => at + 1);
  for (const length of [...lengths, ...lengths.toReversed(), 0]) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    input.value = query.slice(0, length);
    input.dispatchEvent(new Event('input'));
    await Promise.resolve();
    tallies.add(document.querySelector('.tally').innerText);
    times.push(performance.now() - start);
  }
  if (tallies.size < 3) throw new Error('The list did not follow the keys.');
  return times.sort((a, b) => a - b)[times.length >> 1];
})()`;

export async function* benchTools(): AsyncGenerator<Row> {
  const view = await openPage();
  try {
    for (const size of [1000, 20_000]) {
      const catalog = seededCatalog(size);
      await view.post(
        { type: 'catalog', catalog, tokens: catalog.tools.map(toolTokens) },
        { type: 'navigate', to: { screen: 'tools' } },
      );
      yield {
        name: `A key in the search of ${size.toLocaleString('en')} tools`,
        ms: await view.page.evaluate<number>(typing),
        peak_mb: await pagePeakMb(view.page),
        ...FRAME,
        target: size === 1000 ? { ratio: 1 } : undefined,
      };
    }
  } finally {
    await view.close();
  }
}
