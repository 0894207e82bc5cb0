import { setTimeout as sleep } from 'node:timers/promises';
import Provider from 'oidc-provider';
import { expect, test, vi } from 'vitest';
import { listCatalog } from '../../server/src/mcp/listing.ts';
import { handlerFor } from './fixtures/sdk-server.mjs';
import { http, serve, withConnector } from './support.ts';

const REGISTERED = {
  client_id: 'harbour-office',
  client_secret: 'a-secret-of-the-harbour-office',
  application_type: 'native',
  redirect_uris: ['http://127.0.0.1/callback'],
  grant_types: ['authorization_code', 'refresh_token'],
};

/** An MCP server that takes only tokens which a real authorization server has issued for it. */
async function protectedServer({ era = 'legacy', style = 'events', registration = true } = {}) {
  const seen = { grants: [], tokens: new Set(), rejected: new Set(), issuerHeaders: [], refusals: 0 };
  const issuer = await serve(async (request, response) => {
    seen.issuerHeaders.push(request.headers);
    if (!request.url.startsWith('/interaction/')) return provider.callback()(request, response);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'keeper', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(url, 'tides');
    await provider.interactionFinished(request, response, {
      login: { accountId: 'keeper' },
      consent: { grantId: await grant.save() },
    });
  });
  const handler = handlerFor(era, style);
  const origin = await serve(async (request, response) => {
    if (request.url.startsWith('/.well-known/')) {
      const metadata = { resource: url, authorization_servers: [issuer], scopes_supported: ['tides'] };
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(metadata));
    }
    const token = request.headers.authorization?.replace('Bearer ', '');
    if (token && !seen.rejected.has(token) && (await provider.AccessToken.find(token))?.aud === url) {
      seen.tokens.add(token);
      return handler(request, response);
    }
    seen.refusals++;
    response
      .writeHead(401, {
        'www-authenticate': `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`,
      })
      .end();
  });
  const url = `${origin}/mcp`;
  // It warns of its in-memory store and test keys.
  const quiet = [vi.spyOn(console, 'warn'), vi.spyOn(console, 'info')].map((spy) =>
    spy.mockImplementation(() => {}),
  );
  const provider = new Provider(issuer, {
    clients: [REGISTERED],
    scopes: ['openid', 'offline_access', 'tides'],
    cookies: { keys: ['test'] },
    pkce: { required: () => true },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: registration },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: 'tides', accessTokenFormat: 'opaque' }) },
    },
  });
  for (const spy of quiet) spy.mockRestore();
  provider.on('grant.success', ({ oidc }) =>
    seen.grants.push([oidc.params.grant_type, oidc.params.resource]),
  );
  return { url, seen };
}

/** A user whose browser follows each redirect. `meddle` may change the last address. */
function user(meddle = () => {}) {
  const secrets = new Map();
  const pages = [];
  const host = {
    readSecret: async ({ key }) => secrets.get(key),
    storeSecret: async ({ key, value }) => void secrets.set(key, value),
    async openBrowser({ url }) {
      pages.push(new URL(url));
      const cookies = new Map();
      for (let next = new URL(url); next;) {
        if (next.pathname === '/callback') await meddle(next);
        const response = await fetch(next, {
          redirect: 'manual',
          headers: { cookie: [...cookies.values()].join('; ') },
        });
        for (const cookie of response.headers.getSetCookie())
          cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
        next = response.headers.has('location') && new URL(response.headers.get('location'), next);
      }
      return true;
    },
  };
  return { host, pages };
}

const countTools = async (connector) => (await listCatalog(await connector.connect())).catalog.tools.length;

test.each([
  ['legacy', 'events'],
  ['legacy', 'sse'],
  ['modern', 'events'],
])('signs in to a %s server with %s once, then uses and refreshes the stored token', async (era, style) => {
  const { url, seen } = await protectedServer({ era, style });
  const { host, pages } = user();

  const first = await withConnector(http(url), countTools, { host });
  expect(first).toMatchObject({ value: 1, error: undefined });
  expect(pages[0].searchParams.get('code_challenge_method')).toBe('S256');
  expect((await withConnector(http(url), countTools, { host })).value).toBe(1);
  expect(seen.grants).toEqual([['authorization_code', url]]);

  for (const token of seen.tokens) seen.rejected.add(token);
  const refreshed = await withConnector(http(url), countTools, { host });
  expect(refreshed.value).toBe(1);
  expect(seen.grants.at(-1)).toEqual(['refresh_token', url]);
  expect(pages).toHaveLength(1);
  for (const token of seen.tokens)
    expect(JSON.stringify([first.events, refreshed.events])).not.toContain(token);
});

test('a request made while the user signs in waits for the token', async () => {
  const { url, seen } = await protectedServer();
  let refusedBefore;
  const { host } = user(() => {
    refusedBefore = seen.refusals;
    return sleep(1200); // After a second without a reply, `initialize` is sent too.
  });
  expect((await withConnector(http(url), countTools, { host })).value).toBe(1);
  expect([seen.refusals, seen.grants.length]).toEqual([refusedBefore, 1]);
});

test("a pre-registered client signs in, and the server's own headers stay away from the issuer", async () => {
  const { url, seen } = await protectedServer({ registration: false });
  const { host, pages } = user();
  const launch = http(url, {
    headers: { 'X-Api-Key': 'for-the-server-only' },
    oauth: { clientId: REGISTERED.client_id, clientSecret: REGISTERED.client_secret },
  });
  expect(await withConnector(launch, countTools, { host })).toMatchObject({ value: 1, error: undefined });
  expect(pages[0].searchParams.get('client_id')).toBe('harbour-office');
  expect(JSON.stringify(seen.issuerHeaders)).not.toContain('for-the-server-only');
});

test('a code from another issuer is never redeemed', async () => {
  const { url, seen } = await protectedServer();
  const { host } = user((address) => address.searchParams.set('iss', 'http://other.invalid'));
  const { error } = await withConnector(http(url), countTools, { host });
  expect(error).toMatchObject({ step: 'sign-in', message: expect.stringMatching(/issuer/i) });
  expect(seen.grants).toEqual([]);
});

test('a visit without our state is turned away', async () => {
  const { url } = await protectedServer();
  const statuses = [];
  const { host } = user(async ({ origin }) =>
    statuses.push((await fetch(`${origin}/callback?code=planted&state=guess`)).status),
  );
  expect((await withConnector(http(url), countTools, { host })).value).toBe(1);
  expect(statuses).toEqual([404]);
});

test('with nobody there, the failure says that a browser is needed', async () => {
  const { url } = await protectedServer();
  const { error } = await withConnector(http(url), countTools);
  expect(error).toMatchObject({ step: 'sign-in', message: expect.stringMatching(/needs a browser/) });
});
