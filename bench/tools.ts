import { toolTokens } from '../server/src/lint/tokens.ts';
import { openPage } from './page.ts';
import type { Row } from './row.ts';
import { seededCatalog } from './seeded-catalog.ts';

const QUERY = 'search invoice owner';
const FRAME_MS = 1000 / 60;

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

export async function benchTools(): Promise<Row[]> {
  const view = await openPage();
  const rows: Row[] = [];
  try {
    for (const size of [1000, 20_000]) {
      const catalog = seededCatalog(size);
      await view.post(
        { type: 'catalog', catalog, tokens: catalog.tools.map(toolTokens) },
        { type: 'navigate', to: { screen: 'tools' } },
      );
      rows.push({
        name: `A key in the search of ${size.toLocaleString('en')} tools`,
        ours_ms: await view.page.evaluate<number>(typing),
        floor: 'one frame at 60 Hz',
        floor_ms: FRAME_MS,
      });
    }
  } finally {
    await view.close();
  }
  return rows;
}
