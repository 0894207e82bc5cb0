import { expect, test } from 'vitest';
import { Tool } from '../../server/src/lint/tool.ts';
import { signsOfWriting } from '../../server/src/lint/write-signs.ts';

const signs = (name, description, properties = {}, annotations = {}) =>
  signsOfWriting(
    new Tool({
      name,
      description,
      inputSchema: { type: 'object', properties },
      annotations: { readOnlyHint: true, ...annotations },
    }),
  );

test.each([
  ['echo', 'Echoes back the input string'],
  ['trigger-long-running-operation', 'Demonstrates a long running operation with progress updates.'],
  ['get_merge_request', 'Get one merge request.'],
  ['commit_list', 'Lists the commits of a branch.'],
  ['listDeletedFiles', 'List the files that were deleted this week.'],
  ['search_orders', 'Search orders by customer. To cancel one, use cancel_order.'],
  ['open_nodes', 'Open specific nodes by their names'],
  ['forecast', ''],
  ['release_notes', 'Release notes of a version.'],
  ['block_height', 'The height of the newest block.'],
  ['get_limits', 'Get the limits, to raise the right one.'],
])('%s is let through', (name, description) => {
  expect(signs(name, description)).toBeUndefined();
});

test.each([
  ['deleteUser', '', 'its name says "delete"'],
  ['mail_send', 'Hands a message to the relay.', 'its name says "send"'],
  ['get_or_create_cart', 'Returns the cart.', 'its name says "create"'],
  ['run_report', 'The weekly figures.', 'its name says "run"'],
  ['tidy', 'Use this tool to remove old builds.', 'its description says "remove"'],
  ['next_message', 'Reads the next message and deletes it.', 'its description says "delete"'],
  ['toss_jar', 'Throws the jar away.', 'its description says "throw"'],
  ['voucher', 'Uses up one voucher.', 'its description says "Uses up"'],
  ['next_job', 'Returns the next job and dequeues it.', 'its description says "dequeue"'],
  ['credits', 'Spends tokens from the wallet.', 'its description says "spend"'],
  ['nuke_cache', '', 'its name says "nuke"'],
  ['forsake', 'The account is gone for good.', 'its description says "for good"'],
  ['get_ticket', 'Get a ticket. This cannot be undone.', 'its description says "This cannot be undone"'],
])('%s is held back', (name, description, reason) => {
  expect(signs(name, description)).toBe(reason);
});

test('annotations and parameters are signs too', () => {
  expect(signs('get_a', 'Get a.', {}, { destructiveHint: true })).toBe('it is also marked destructive');
  expect(signs('profile', 'Profiles.', { action: { enum: ['get', 'reset'] } })).toContain('"reset"');
  expect(signs('terminal', 'A terminal.', { command: { type: 'string' } })).toContain('"command"');
});
