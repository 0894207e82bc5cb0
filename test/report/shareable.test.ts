import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoting } from '../../server/src/formats/words.ts';
import { render } from '../../server/src/jobs/render.ts';
import { withoutQuotesIn } from '../../server/src/report/shareable.ts';
import { project } from '../run/support.ts';

test('a quote is taken out whole, whatever it holds and wherever its message stands', () => {
  const words = fc.array(fc.constantFrom('“', '”', ': ', '. ', ')', '\n', 'word')).map((all) => all.join(''));
  fc.assert(
    fc.property(words, (said) => {
      const parts = [{ message: `It failed${quoting(said)}. Hosts give up.` }];
      expect(withoutQuotesIn({ parts })).toEqual({ parts: [{ message: 'It failed. Hosts give up.' }] });
    }),
  );
});

test("a run's shared formats do not repeat what a server said as it refused the handshake", async () => {
  const server = `import { createInterface } from 'node:readline';
    for await (const line of createInterface({ input: process.stdin })) {
      const error = { code: -32603, message: 'No ledger (v2). Ask Orion.' };
      console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, error }));
    }`;
  const { root, live } = await project({
    cases: [{ case_id: 'a', request: 'Look', expected: {} }],
    files: { 'server.mjs': server },
  });
  const report = (await live()).json();
  expect(await render([report], 'text', { root })).toContain('Orion');
  for (const format of ['markdown', 'junit', 'sarif', 'comment']) {
    const text = await render([report], format, { root });
    expect(text, format).toContain('handshake');
    expect(text, format).not.toContain('Orion');
  }
});
