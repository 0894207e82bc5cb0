import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { discoverServers } from '../../server/src/workspace/discovery/index.ts';
import { workspace } from '../support/cli.ts';
import { resolveIn } from './support.ts';

const OWN = { command: 'node', args: ['server.js'] };
const OUTSIDE = { command: 'npx', args: ['-y', 'other-server', '--token', 'tok-12345678'] };
const vscode = (server, rest = {}) => ({ '.vscode/mcp.json': { servers: { mine: server }, ...rest } });

afterEach(() => vi.unstubAllEnvs());

describe('a command or URL', () => {
  test('inherits our environment, and env files add to it in order', async () => {
    vi.stubEnv('INHERITED_TOKEN', 'from-the-shell-1');
    const root = workspace({ 'a.env': '\uFEFFA=1\r\nB="x y" # note\r\n', 'sub/b.env': 'A=2' });
    const choice = { command: ['node', 's.js'], envFiles: ['a.env', 'sub/b.env'], cwd: 'sub' };
    const { launch, secrets } = await resolveIn(root, choice);
    expect(launch).toMatchObject({ cwd: join(root, 'sub'), env: { A: '2', B: 'x y' } });
    expect(secrets).toContain('from-the-shell-1');
  });

  test('credentials in a URL become a header', async () => {
    const { launch, secrets } = await resolveIn(workspace(), { url: 'http://me:pa%24s-word@localhost/mcp' });
    const encoded = btoa('me:pa$s-word');
    expect(launch).toMatchObject({
      url: 'http://localhost/mcp',
      headers: { Authorization: `Basic ${encoded}` },
    });
    expect(secrets).toEqual(expect.arrayContaining([encoded, 'pa$s-word']));
  });

  test.each([
    [{ url: 'localhost:3000/?token=tok-12345678' }, 'not an HTTP address'],
    [{ url: 'http://localhost', headers: ['Bearer tok-12345678'] }, '"Name: value"'],
    [{ url: 'http://localhost', headers: ['Authorization: tok-12345678\nX: y'] }, 'line break'],
    [{ command: ['node'], envFiles: ['gone.env'] }, 'Cannot read gone.env'],
    [{ command: ['node'], cwd: 'gone' }, 'no such folder'],
  ])('%j is refused without its secret', async (choice, cause) => {
    const { message } = await resolveIn(workspace(), choice).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain('tok-12345678');
  });
});

describe('variables', () => {
  test.each([
    ['.vscode/mcp.json', 'servers', '${env:WHO} ${WHO} ${env:NOBODY}|${/}', /^me \$\{WHO\} \|[\\/]$/],
    ['.cursor/mcp.json', 'mcpServers', '${workspaceFolderBasename} $WHO', /^mcp assay \w+ \$WHO$/],
    ['.mcp.json', 'mcpServers', '${WHO} ${NOBODY:-a b} ${NOBODY} $WHO', /^me a b \$\{NOBODY\} \$WHO$/],
    ['.gemini/settings.json', 'mcpServers', '$WHO/${WHO} $1', /^me\/me \$1$/],
    [
      'mcp-assay.json',
      'servers',
      '${env:WHO} ${WHO} ${LOOP} ${constructor}',
      /^me me \$\{WHO\} \$\{constructor\}$/,
    ],
  ])('in %s', async (file, key, written, resolved) => {
    vi.stubEnv('WHO', 'me');
    vi.stubEnv('LOOP', '${WHO}');
    const root = workspace({ [file]: { [key]: { mine: { ...OWN, args: ['server.js', written] } } } });
    expect((await resolveIn(root)).launch.args[1]).toMatch(resolved);
  });

  test('the entry wins over its env file, and --env-file over both', async () => {
    vi.stubEnv('DROPPED', 'yes');
    const env = { B: 2, C: 'entry', DROPPED: null, COPY: '${env:A}', EMPTY: '${env:NOBODY}' };
    const root = workspace({
      ...vscode({ ...OWN, envFile: '${workspaceFolder}/.env', env }),
      '.env': 'A=file\nB=file',
      'flag.env': 'C=flag',
    });
    const { launch, notes } = await resolveIn(root, { envFiles: ['flag.env'] });
    expect(launch.env).toMatchObject({ A: 'file', B: '2', C: 'flag', COPY: 'file' });
    expect(launch.env).not.toHaveProperty('DROPPED');
    expect(notes).toEqual(['"mine" uses NOBODY, which is not set.']);
  });

  test('a configuration elsewhere starts its paths at its own folder', async () => {
    const root = workspace({ 'ci/assay.json': { servers: { mine: { ...OWN, build: 'make all' } } } });
    const { launch, build } = await resolveIn(root, {}, {}, { configFile: 'ci/assay.json' });
    expect([launch.cwd, build.cwd, build.args.at(-1)]).toEqual([
      join(root, 'ci'),
      join(root, 'ci'),
      'make all',
    ]);
  });
});

describe('inputs', () => {
  const inputs = [
    { id: 'pin', type: 'promptString', description: 'Your PIN', password: true },
    { id: 'region', type: 'pickString', options: ['eu', { label: 'America', value: 'us' }], default: 'eu' },
    { id: 'picked', type: 'command', command: 'some.command' },
  ];
  const using = (...ids) => workspace(vscode({ ...OWN, args: ['s.js', ...ids] }, { inputs }));

  test('each is asked once, and a password is a secret that is stored only on request', async () => {
    const root = using('${input:pin}', '${input:pin}', '${input:region}');
    const { line, secrets, asked } = await resolveIn(root, {}, { input: '4711', pick: 'us' });
    expect(line).toBe('node s.js 4711 4711 us');
    expect(secrets).toContain('4711');
    expect(asked.map(({ method }) => method)).toEqual(['readSecret', 'input', 'confirm', 'pick']);
  });

  test('a remembered password can be kept or replaced', async () => {
    const root = using('${input:pin}');
    expect((await resolveIn(root, {}, { readSecret: 'old-1', input: '' })).line).toBe('node s.js old-1');
    const { asked } = await resolveIn(root, {}, { readSecret: 'old-1', input: 'new-2' });
    expect(asked.at(-1)).toMatchObject({ method: 'storeSecret', value: 'new-2' });
  });

  test('with nobody there, a default or a variable answers', async () => {
    vi.stubEnv('MCP_ASSAY_INPUT_PIN', '1234');
    expect((await resolveIn(using('${input:region}', '${input:pin}'))).line).toBe('node s.js eu 1234');
  });

  test.each([
    ['${input:pin}', 'was not answered. Give its value in the variable MCP_ASSAY_INPUT_PIN.'],
    ['${input:picked}', 'comes from an editor command'],
    ['${input:other}', 'is not declared'],
    ['${config:python.path}', 'only the editor can resolve'],
  ])('%s is refused', async (reference, cause) => {
    await expect(resolveIn(using(reference))).rejects.toThrow(cause);
  });
});

describe('choosing', () => {
  test("the workspace's own server is preferred, and one in several files is one", async () => {
    const root = workspace({
      '.mcp.json': { mcpServers: { other: OUTSIDE, same: { command: 'node', args: ['./server.js'] } } },
      ...vscode({ command: 'node', args: ['${workspaceFolder}/server.js'] }),
    });
    const { servers } = await discoverServers(root);
    expect(servers.map(({ id, own, summary }) => [id, own, summary])).toEqual([
      ['mine', true, 'node ${workspaceFolder}/server.js'],
      ['other', false, 'npx -y other-server --token ***'],
    ]);
    expect(await resolveIn(root)).toMatchObject({
      name: 'mine',
      unconfirmed: false,
      declaredAt: { line: 3 },
    });
    expect((await resolveIn(root, { server: 'same' })).line).toBe('node ./server.js');
  });

  test('an outside server is unconfirmed unless the user names it', async () => {
    const root = workspace({ '.mcp.json': { mcpServers: { other: OUTSIDE } } });
    expect((await resolveIn(root)).unconfirmed).toBe(true);
    expect((await resolveIn(root, { server: 'other' })).unconfirmed).toBe(false);
    await expect(resolveIn(root, { server: 'othr' })).rejects.toThrow('Did you mean "other"?');
  });

  test('among several the user picks, and with nobody there the flags are listed', async () => {
    const root = workspace({
      ...vscode(OWN),
      '.cursor/mcp.json': { mcpServers: { mine: { url: 'http://localhost:1/mcp?key=tok-12345678' } } },
    });
    await expect(resolveIn(root)).rejects.toThrow(
      'There are 2 servers. Choose one:\n' +
        '  --server .vscode/mcp.json#mine  node server.js (.vscode/mcp.json)\n' +
        '  --server .cursor/mcp.json#mine  http://localhost:1/mcp?key=*** (.cursor/mcp.json)',
    );
    expect((await resolveIn(root, {}, { pick: '.vscode/mcp.json#mine' })).line).toBe('node server.js');
    expect((await resolveIn(root, { server: '.cursor/mcp.json#mine' })).launch.transport).toBe('http');
  });

  test('a broken file hides no other, but a broken configuration stops the job', async () => {
    const files = {
      '.mcp.json': '{ "mcpServers": { "a": ',
      '.vscode/mcp.json': '\uFEFF// mine\r\n{ "servers": { "__proto__": { "command": "./run", }, }, }',
    };
    const { name, notes } = await resolveIn(workspace(files));
    expect(name).toBe('__proto__');
    expect(notes).toEqual([expect.stringMatching(/^\.mcp\.json:1:24: Not valid JSON/)]);
    await expect(resolveIn(workspace({ ...files, 'mcp-assay.json': '{' }))).rejects.toThrow(
      'mcp-assay.json:1:2',
    );
  });

  test.each([
    [
      { command: 'node', args: 'server.js' },
      ':5:15: "mine" cannot be used. "args" must be a list of strings.',
    ],
    [{ type: 'ws', url: 'ws://localhost' }, 'transport is not supported'],
    [{ url: 'unix:///tmp/mcp.sock' }, 'A unix: URL is not supported'],
    [{ url: 'http://localhost', headersHelper: 'get-headers' }, 'does not run "headersHelper"'],
    [null, 'must be an object'],
  ])('%j gets a clear message', async (server, message) => {
    await expect(resolveIn(workspace(vscode(server)))).rejects.toThrow(message);
  });

  test('a whole command line in "command" is split, and a path with a space is not', async () => {
    const launchOf = async (command) => (await resolveIn(workspace(vscode({ command })))).launch;
    expect(await launchOf('node server.js')).toMatchObject({ command: 'node', args: ['server.js'] });
    expect(await launchOf('./my tools/run')).toMatchObject({ command: './my tools/run', args: [] });
  });

  test('a sandboxed server starts only after a yes', async () => {
    const root = workspace(vscode({ ...OWN, sandboxEnabled: true }));
    await expect(resolveIn(root, { server: 'mine' })).rejects.toThrow('sandbox');
    expect((await resolveIn(root, {}, { confirm: true })).line).toBe('node server.js');
  });
});

describe('with nothing declared', () => {
  test('nobody there is told how to name a server', async () => {
    await expect(resolveIn(workspace())).rejects.toThrow('give its command after "--"');
  });

  test('a typed command is saved beside the comments, and found next time', async () => {
    const root = workspace({ 'mcp-assay.json': '{\n  // ours\n  "hosts": ["openai"],\n}\n' });
    await resolveIn(root, {}, { input: 'node "my server.js"', confirm: true });
    expect(readFileSync(join(root, 'mcp-assay.json'), 'utf8')).toContain('// ours');
    expect((await resolveIn(root)).launch.args).toEqual(['my server.js']);
  });

  test.each(['node s.js --token abc', 'https://me:pw@example.com/mcp'])('%s is not saved', async (input) => {
    const root = workspace();
    const { notes } = await resolveIn(root, {}, { input, confirm: true });
    expect(notes).toEqual([expect.stringContaining('not saved')]);
    expect(existsSync(join(root, 'mcp-assay.json'))).toBe(false);
  });
});
