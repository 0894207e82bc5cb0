import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../mcp/support.ts';
import { EVERYTHING, openSession, WORKSHOP } from './support.ts';

const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });
const textOf = ({ blocks }) => blocks.map(({ text }) => text).join('\n');

function ownSession(command) {
  const job = openSession(command);
  onTestFinished(job.close);
  return job;
}

describe('on a server with bad habits', () => {
  const job = openSession(WORKSHOP);
  afterAll(job.close);

  test('nothing starts before the first call, not even for a completion', async () => {
    expect(
      await job.send({
        type: 'complete',
        kind: 'prompt',
        name: 'a',
        argument: 'b',
        value: '',
        arguments: {},
      }),
    ).toEqual([]);
    await job.send({ type: 'refresh' });
    expect(job.last('process')).toBeUndefined();
  });

  test('a read-only call goes out unasked, even with arguments that miss the schema', async () => {
    expect(textOf(await job.call('get_quote', { customer: 7, lines: [{ sku: 'A' }] }))).toContain(
      '"customer":7',
    );
    expect(job.last('sending').faults).toEqual([expect.stringContaining('"customer"')]);
    expect(job.asked).toEqual([]);
  });

  test.each([
    ['sign_in', 'not marked read-only'],
    ['delete_order', 'marked read-only, but'],
    ['unlisted', 'does not list it'],
  ])('%s asks first, and is not sent without a yes', async (tool, why) => {
    job.answers.confirm = undefined;
    expect((await job.call(tool)).status).toBe('not-sent');
    expect(job.asked.at(-1).detail).toContain(why);
    expect(job.sent('tools/call').name).toBe('get_quote');
    job.answers.confirm = true;
  });

  test('a tool that is vouched for in the configuration goes out unasked, from the next call on', async () => {
    const before = job.asked.length;
    writeFileSync(
      join(job.root, 'mcp-assay.json'),
      '{ "probes": { "workshop": { "read_only": ["peek"] } } }',
    );
    expect((await job.call('peek')).status).toBe('result');
    expect(job.asked).toHaveLength(before);
  });

  test('secret arguments reach the server, and no event or question', async () => {
    const secrets = {
      api_key: 'sk-first-0123',
      dial: 'second "9" é',
      database: 'postgres://app:third-pw@db/x',
    };
    const outcome = await job.call('sign_in', { user: 'zoë', ...secrets });
    expect(textOf(outcome).match(/\[secret]/g)).toHaveLength(3);
    expect(job.last('calling').arguments).toEqual({ user: 'zoë' });
    expect(JSON.stringify([job.events, job.asked])).not.toMatch(/sk-first|second|third-pw/);
  });

  test('a result is held to the output schema', async () => {
    expect((await job.call('get_total')).faults).toEqual([expect.stringContaining('"total"')]);
  });

  test('a cancelled call is told to the server', async () => {
    const outcome = job.call('wait', {}, 'tool', 'slow');
    await eventually(() => job.sent('tools/call').name).toBe('wait');
    await job.send({ type: 'cancel', id: 'slow' });
    expect((await outcome).status).toBe('cancelled');
    expect(job.sent('notifications/cancelled').requestId).toBeTypeOf('number');
  });

  test('a changed list is read again', async () => {
    expect(textOf(await job.call('grow'))).toBe('Grown.');
    await eventually(() => job.last('listed').catalog.tools.at(-1).name).toBe('grown');
  });

  test('a crash is told with its last words, and the next call starts the server again', async () => {
    expect((await job.call('crash')).status).toBe('lost');
    expect(job.last('link')).toMatchObject({
      state: 'lost',
      message: expect.stringContaining('Out of bolts'),
    });
    expect((await job.call('get_total')).status).toBe('result');
  });

  test('a file that is written again unchanged restarts nothing', async () => {
    const { pid } = job.last('process');
    await sleep(20);
    writeFileSync(join(job.root, 'workshop.mjs'), readFileSync(join(job.root, 'workshop.mjs')));
    await job.call('get_total');
    expect(isRunning(pid)).toBe(true);
  });

  test('a call after a save runs the new code, and the old process has gone', async () => {
    const { pid } = job.last('process');
    await sleep(20);
    appendFileSync(join(job.root, 'workshop.mjs'), "tools.get_total.run = () => text('four');\n");
    expect(textOf(await job.call('get_total'))).toBe('four');
    expect(job.last('link').message).toContain('workshop.mjs has changed');
    expect(isRunning(pid)).toBe(false);
  });
});

describe('on server-everything', () => {
  const job = openSession(EVERYTHING);
  afterAll(job.close);

  test('shows an image, and a result that fits its schema', async () => {
    expect((await job.call('get-tiny-image')).blocks.map(({ kind }) => kind)).toEqual([
      'text',
      'image',
      'text',
    ]);
    expect((await job.call('get-structured-content', { location: 'Chicago' })).faults).toEqual([]);
  });

  test('reads a resource and a template, and gets a prompt', async () => {
    const { resources, resourceTemplates } = job.last('listed').catalog;
    expect(textOf(await job.call(resources[0].uri, {}, 'resource'))).toContain('Everything');
    expect(
      textOf(await job.call(resourceTemplates[0].uriTemplate, { resourceId: '3' }, 'template')),
    ).toContain('Resource 3');
    expect((await job.call('args-prompt', { city: 'Malmö' }, 'prompt')).blocks).toMatchObject([
      { label: 'user', text: expect.stringContaining('Malmö') },
    ]);
  });

  test('completes an argument in the light of the others', async () => {
    const asked = { kind: 'prompt', name: 'completable-prompt', argument: 'name', value: 'A' };
    expect(await job.send({ type: 'complete', ...asked, arguments: { department: 'Engineering' } })).toEqual([
      'Alice',
    ]);
  });

  test('an address that the server names is opened only once the user accepts', async () => {
    const url = 'http://127.0.0.1/consent';
    await eventually(() => JSON.stringify(job.last('listed'))).toContain('trigger-url-elicitation');
    const outcome = job.call('trigger-url-elicitation', { url });
    await eventually(() => job.last('question')?.url).toBe(url);
    expect(job.asked).not.toContainEqual({ url });
    await job.send({ type: 'answer', question: job.last('question').question, action: 'accept' });
    expect((await outcome).status).toBe('result');
    expect(job.asked).toContainEqual({ url });
  });

  test('an answer that misses its schema is not sent, and the question stays open', async () => {
    await eventually(() => JSON.stringify(job.last('listed'))).toContain('trigger-elicitation-request');
    const outcome = job.call('trigger-elicitation-request');
    await eventually(() => job.last('question')?.schema).toBeDefined();
    const answer = (content) =>
      job.send({ type: 'answer', question: job.last('question').question, action: 'accept', content });
    expect(await answer({ name: 'Zoë', integer: 1000 })).toEqual([expect.stringContaining('"integer"')]);
    await answer({ name: 'Zoë' });
    expect(textOf(await outcome)).toContain('Zoë');
  });
});

test('a stateless server asks inside its result, and is called again with the answer', async () => {
  const job = ownSession([
    process.execPath,
    join(import.meta.dirname, '../manifest/fixtures/stateless-server.mjs'),
  ]);
  const outcome = job.call('ask');
  await eventually(() => job.last('question')?.message).toBe('Which?');
  await job.send({ type: 'answer', question: 1, action: 'accept', content: { name: 'Brest' } });
  expect(await outcome).toMatchObject({ status: 'result', blocks: [{ text: 'accept' }] });
});

test('a server that does not start says why, and its call keeps no arguments', async () => {
  const job = ownSession(WORKSHOP);
  writeFileSync(join(job.root, 'workshop.mjs'), "console.error('No database'); process.exit(1);");
  expect((await job.call('sign_in', { dial: 'known only to the schema' })).status).toBe('not-sent');
  expect(job.last('link')).toMatchObject({
    state: 'failed',
    message: expect.stringContaining('No database'),
  });
  expect(job.last('calling').arguments).toEqual({});
});

test('a call can be cancelled while the server starts, and no process outlives the job', async () => {
  const job = openSession([process.execPath, '-e', 'setInterval(() => {}, 1000)']);
  const outcome = job.call('any', {}, 'tool', 'early');
  await eventually(() => job.last('process')).toBeDefined();
  const { pid } = job.last('process');
  await job.send({ type: 'cancel', id: 'early' });
  expect((await outcome).message).toBe('You cancelled the call.');
  await job.close();
  expect(isRunning(pid)).toBe(false);
});
