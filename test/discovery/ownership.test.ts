import { parseArgsStringToArgv } from 'string-argv';
import { expect, test } from 'vitest';
import { isOwn } from '../../server/src/workspace/discovery/ownership.ts';
import { workspace } from '../support/cli.ts';

function judge(line, cwd?) {
  const root = workspace({
    'package.json': { name: 'weather', bin: { 'weather-mcp': 'dist/index.js' } },
    'pyproject.toml': '[project.scripts]\nforecast = "forecast.server:main"\n',
    'src/forecast/__init__.py': '',
  });
  const command = parseArgsStringToArgv(line).map((word) => word.replace('ROOT', root));
  return isOwn(line.startsWith('http') ? { url: line } : { command, cwd }, root);
}

test.each([
  'node dist/index.js',
  'node --env-file .env --import tsx ROOT/src/main.ts',
  'npx -y tsx watch src/main.ts',
  'npx weather-mcp',
  'npx .',
  'npm run --silent start',
  'pnpm --dir packages/server start',
  'bun run src/main.ts',
  'deno run -A main.ts',
  'python3 -m forecast.server',
  '.venv/bin/python server.py',
  '.venv/bin/forecast',
  'uv --directory ROOT run forecast',
  'uv run --with mcp mcp run server.py',
  'uvx --from . forecast',
  'poetry run python -m forecast',
  'go run ./cmd/server',
  'cargo run --release -- --stdio',
  'dotnet run --project src/Server',
  'java -jar target/server.jar',
  './bin/mcp',
  'bin/server --stdio',
  'env DEBUG=1 node server.js',
  'bash -lc "cd server && exec node index.js"',
  'cmd /c node dist/index.js',
  'doppler run -- node dist/index.js',
  'http://localhost:3000/mcp',
  'http://127.0.0.1:${input:port}/mcp',
  'http://[::1]/mcp',
])('%s is the workspace’s own', (line) => {
  expect(judge(line)).toBe(true);
});

test.each([
  'npx -y @modelcontextprotocol/server-filesystem ROOT',
  'npx -y some-server .',
  'npx weather-mcp@latest',
  'npx someone/repository',
  'npx -y mcp-remote http://localhost:3000/mcp',
  'npx next-devtools.js',
  'cmd /c npx -y @playwright/mcp',
  'pnpm dlx some-server ./data',
  'pnpm exec some-server',
  'bun x some-server',
  'deno run -A npm:some-server',
  'node node_modules/some-server/dist/index.js ROOT',
  'node_modules/.bin/some-server',
  'node ../other/index.js',
  'node /opt/server/index.js ROOT',
  'uvx mcp-server-git --repository ROOT',
  'uv --directory /opt/other run server.py',
  'uv run mcp-server-git',
  'python -m mcp_server_time',
  '.venv/bin/mcp-server-git',
  'go run example.com/other/server@latest',
  'go run example.com/other/server',
  'docker run -i -v ROOT:/work ghcr.io/other/server',
  'mcp-server-git --repository .',
  'https://api.example.com/mcp',
  'http://localhost.example.com/mcp',
  'http://localhost:80@example.com/mcp',
])('%s is from outside', (line) => {
  expect(judge(line, '.')).toBe(false);
});
