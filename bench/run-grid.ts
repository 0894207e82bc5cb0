import { openPage, pagePeakMb } from './page.ts';
import { FRAME, type Row } from './row.ts';

const MODELS = ['anthropic:one', 'openai:two'];
const TIMED_VERDICTS = 30;

/** In the page: the median time of the frame that draws one more verdict. */
const drawing = (events: object[]): string => `(async () => {
  const times = [];
  const before = document.querySelector('progress').value;
  for (const event of ${JSON.stringify(events)}) {
    let start;
    requestAnimationFrame(() => (start = performance.now()));
    dispatchEvent(new MessageEvent('message', { data: { type: 'events', job: 'run', events: [event] } }));
    await new Promise(requestAnimationFrame);
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  if (document.querySelector('progress').value !== before + times.length) throw new Error('The grid did not follow.');
  return times.sort((a, b) => a - b)[times.length >> 1];
})()`;

export async function* benchRunGrid(): AsyncGenerator<Row> {
  const view = await openPage();
  try {
    for (const [size, repeats] of [
      [25, 1],
      [1000, 5],
    ] as const) {
      const cases = Array.from({ length: size }, (_, at) => ({
        case_id: `case-${at}`,
        request: `Show item ${at}`,
      }));
      const trials = cases.flatMap(({ case_id }) =>
        MODELS.flatMap((model) =>
          Array.from({ length: repeats }, (_, at) => ({ case_id, model, repeat: at + 1 })),
        ),
      );
      // Last to first, so that the timed ones are in view.
      const verdicts = trials
        .map((key, trial) => ({
          type: 'judged',
          trial,
          report: { ...key, outcome: 'passed', violations: [] },
        }))
        .reverse();
      const offer = { cases, suites: [], principals: [], fixtures: [], surfaces: [] };
      await view.post(
        { type: 'subject' },
        { type: 'jobs', jobs: [{ id: 'run', kind: 'run' }] },
        {
          type: 'events',
          job: 'run',
          events: [{ type: 'plan', mode: 'live', trials }, ...verdicts.slice(0, -TIMED_VERDICTS)],
        },
        { type: 'screen', screen: 'runs', message: { type: 'offer', offer } },
        { type: 'navigate', to: { screen: 'runs' } },
      );
      yield {
        name: `A verdict in the grid of ${trials.length.toLocaleString('en')} trials`,
        ms: await view.page.evaluate<number>(drawing(verdicts.slice(-TIMED_VERDICTS))),
        peak_mb: await pagePeakMb(view.page),
        ...FRAME,
      };
    }
  } finally {
    await view.close();
  }
}
