import { expect, test } from 'vitest';
import { KeptTraffic } from '../../client/src/trace/kept-traffic.ts';

const stderr = (seq, text) => ({ type: 'stderr', seq, at_ms: 0, session: 1, text });

test('a long text is cut for the inspector and kept whole for the editor', () => {
  const traffic = new KeptTraffic();
  expect(traffic.keep(stderr(1, 'x'.repeat(300_000)))).toMatchObject({
    text: 'x'.repeat(200_000),
    full_length: 300_000,
  });
  expect(traffic.texts.get(1)).toHaveLength(300_000);
});

test('an endless log ends in one note, and frames still get through', () => {
  const traffic = new KeptTraffic();
  const shown = Array.from({ length: 100 }, (_, seq) => traffic.keep(stderr(seq, 'y\n'.repeat(30_000))));
  expect(shown.flatMap((event) => event?.type ?? [])).toEqual([...Array(7).fill('stderr'), 'note']);
  const frame = { type: 'frame', seq: 100, at_ms: 0, text: '{}' };
  expect(traffic.keep(frame)).toBe(frame);
});
