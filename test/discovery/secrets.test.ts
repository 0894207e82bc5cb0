import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hideCredentials, secretsIn } from '../../server/src/workspace/secrets.ts';

const SECRET = 'k9Zq-41xTw';

test.each([
  'GITHUB_TOKEN',
  'OPENAI_API_KEY',
  'PGPASSWORD',
  'AWS_SECRET_ACCESS_KEY',
  'STRIPE_KEY',
  'DB_PASS',
  'MYSQL_PWD',
  'clientSecret',
  'X-Api-Key',
  'Cookie',
])('the value of %s is a secret', (name) => {
  expect(secretsIn([], { [name]: SECRET })).toEqual([SECRET]);
});

test('ordinary settings are not, since masking them would corrupt frames', () => {
  const env = {
    TOKENIZERS_PARALLELISM: 'false',
    MAX_TOKENS: '4096',
    USE_AUTH: 'true',
    PWD: '/home/someone/project',
    SSH_AUTH_SOCK: '/tmp/agent.1234',
    GIT_AUTHOR_NAME: 'Some Author',
    GIT_CONFIG_KEY_0: 'safe.directory',
    GOOGLE_APPLICATION_CREDENTIALS: '/etc/keys/account.json',
    TOKEN_URL: 'https://example.com/token',
    JIRA_PROJECT_KEY: 'PLATFORM2',
    POSTGRES_PASSWORD: 'postgres',
    API_KEY: 'test',
    KEYBOARD: 'us-international',
  };
  expect(secretsIn(['--no-auth', 'dist/index.js', '--max-tokens', '100000'], env)).toEqual([]);
});

test.each([
  [['--token', SECRET]],
  [[`--api-key=${SECRET}`]],
  [['-e', `API_KEY=${SECRET}`]],
  [[`--env=API_KEY=${SECRET}`]],
  [['--header', `Authorization: Bearer ${SECRET}`]],
  [['-c', `node server.js --token ${SECRET}`]],
  [[`postgres://app:${SECRET}@localhost/db`]],
  [[`https://example.com/mcp?mode=fast&access_token=${SECRET}&page=1`]],
  [[`Server=db;Password=${SECRET};Port=1`]],
  [['--config', `{"apiKey":"${SECRET}","region":"eu"}`]],
  [['--config', `{"apiKey": "${SECRET}"}`]],
])('a credential in %j is found and hidden', (words) => {
  expect(secretsIn(words)).toContain(SECRET);
  expect(hideCredentials(words).join(' ')).not.toContain(SECRET);
});

test('a bearer token is a secret without its scheme too, and a password in a variable of any name', () => {
  expect(secretsIn([], { Authorization: `Bearer ${SECRET}` })).toContain(SECRET);
  expect(secretsIn([], { AUTH_HEADER: `Bearer ${SECRET}` })).toContain(SECRET);
  expect(secretsIn([], { DATABASE_URL: 'postgres://app:p%40ss-word@db/x' })).toContain('p@ss-word');
  expect(secretsIn([], { AWS_SECRET_ACCESS_KEY: '/Jalr9UtnFEMI/K7MDENG' })).toHaveLength(1);
});

test('a short password is masked together with its user, and variables stay readable', () => {
  expect(secretsIn(['postgres://user:pw@db/x'])).toEqual(['user:pw']);
  expect(hideCredentials(['--token', 'abc', '--key=${env:KEY}'])).toEqual([
    '--token',
    '***',
    '--key=${env:KEY}',
  ]);
});

test('any token after a secret flag is found whole', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z]\d[ -~]{8,40}#$/), (token) => {
      expect(secretsIn(['--password', token])).toContain(token);
      expect(secretsIn([`--password=${token}`])).toContain(token);
    }),
  );
});
