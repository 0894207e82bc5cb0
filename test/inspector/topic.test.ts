import { expect, test } from 'vitest';
import { topicOf } from '../../server/src/formats/inspector/topic.ts';

const finding = (pointer, more = {}) => ({
  code: 'AX4001',
  message: 'Thin.',
  tool: 'find',
  pointer,
  ...more,
});
const PARAMETERS = '/inputSchema/properties';

test.each([
  ['/tools/3/description', '/description'],
  [`/tools/0${PARAMETERS}/a~1b/description`, `${PARAMETERS}/a~1b/description`],
  [`/tools/0${PARAMETERS}/properties/description`, `${PARAMETERS}/properties/description`],
  [`/tools/0${PARAMETERS}/description/description`, `${PARAMETERS}/description/description`],
  [`/tools/0${PARAMETERS}/description`, undefined],
  ['/tools/0/outputSchema/description', undefined],
  ['/tools/0/name', undefined],
  ['/prompts/0/description', undefined],
])('a finding at %s is about the text at %s', (pointer, expected) => {
  expect(topicOf(finding(pointer))?.pointer).toBe(expected);
});

test('a blamed parameter stands for its description, which may be missing', () => {
  const tools = [{ name: 'find', inputSchema: { properties: { description: { type: 'string' } } } }];
  const blamed = finding(`/tools/7${PARAMETERS}/description`, { code: 'AX9502' });
  expect(topicOf(blamed, undefined, tools)).toMatchObject({
    pointer: `${PARAMETERS}/description/description`,
    before: '',
  });
});

test('only a patch that rewrites one description, and is whole, can be tried', () => {
  const pointer = '/tools/0/description';
  const set = { op: 'set', pointer, value: 'Finds issues.' };
  const offered = (patch) => topicOf(finding(pointer), patch)?.offered;
  expect(offered({ operations: [set] })).toBe('Finds issues.');
  expect(offered({ operations: [set], cursor: pointer })).toBeUndefined();
  expect(offered({ operations: [set, { op: 'remove', pointer: '/tools/0/title' }] })).toBeUndefined();
  expect(offered({ operations: [{ ...set, pointer: '/tools/0/name' }] })).toBeUndefined();
});
