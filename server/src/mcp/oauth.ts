import {
  auth,
  extractWWWAuthenticateParams,
  UnauthorizedError,
  type AuthProvider,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { messageOf } from '../formats/errors.ts';
import type { JobContext } from '../formats/job.ts';
import type { HttpLaunch } from '../formats/target.ts';
import { OAuthCallback } from './oauth-callback.ts';
import { OAuthCredentials } from './oauth-credentials.ts';
import { settledWithin } from './wait.ts';

const SIGN_IN_TIMEOUT_MS = 5 * 60_000;
/** After signing in, the request that was refused is sent again and needs time of its own. */
const RETRY_ALLOWANCE_MS = 5000;

type Refusal = Parameters<NonNullable<AuthProvider['onUnauthorized']>>[0];

/** Gets a job its token: the stored one, a refreshed one, or a new one through the user's browser. */
export class SignIn implements AuthProvider {
  private readonly credentials: Promise<OAuthCredentials>;
  /** Shared by all requests that are refused meanwhile. A failed one stays, so the user is asked once. */
  private attempt?: Promise<void>;
  private busyUntil = 0;

  constructor(
    private readonly launch: HttpLaunch,
    private readonly context: JobContext,
  ) {
    this.credentials = OAuthCredentials.load(launch, context);
  }

  get inProgress(): boolean {
    return performance.now() < this.busyUntil;
  }

  async token(): Promise<string | undefined> {
    // Sent with the old token, a request could be refused just after the sign-in, and set off another.
    await this.attempt?.catch(() => {});
    return (await this.credentials).tokens()?.access_token;
  }

  onUnauthorized({ response, fetchFn }: Refusal): Promise<void> {
    this.attempt ??= this.authorize(response, fetchFn).then(() => (this.attempt = undefined));
    return this.attempt;
  }

  private async authorize(refusal: Response, fetchFn: FetchLike): Promise<void> {
    this.busyUntil = Infinity;
    const credentials = await this.credentials;
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
    const options = {
      serverUrl: this.launch.url,
      resourceMetadataUrl,
      scope: this.launch.oauth?.scope ?? scope,
      fetchFn: ((url, init) =>
        fetchFn(url, {
          ...init,
          signal: AbortSignal.any([this.context.signal, AbortSignal.timeout(30_000)]),
        })) as FetchLike,
    };
    let callback: OAuthCallback | undefined;
    try {
      callback = await this.listen(credentials);
      const provider = credentials.provider(callback);
      if ((await auth(provider, options)) === 'REDIRECT') {
        const answer = await this.askUser(provider.authorizationUrl, callback);
        await auth(provider, {
          ...options,
          authorizationCode: answer.get('code') ?? '',
          iss: answer.get('iss') ?? undefined,
        });
      }
      this.busyUntil = performance.now() + RETRY_ALLOWANCE_MS;
    } catch (error) {
      this.busyUntil = 0;
      throw new UnauthorizedError(`signing in with OAuth failed: ${messageOf(error)}`);
    } finally {
      callback?.close();
    }
  }

  /** A client that we registered is tied to its port; if that is taken, we register anew. */
  private async listen(credentials: OAuthCredentials): Promise<OAuthCallback> {
    const fixedPort = this.launch.oauth?.callbackPort;
    if (fixedPort !== undefined) return OAuthCallback.listen(fixedPort);
    return OAuthCallback.listen(credentials.callbackPort ?? 0).catch(() => {
      credentials.forgetRegistration();
      return OAuthCallback.listen(0);
    });
  }

  private async askUser(page: URL | undefined, callback: OAuthCallback): Promise<URLSearchParams> {
    // The server names this address, and other schemes start programs.
    if (page?.protocol !== 'https:' && page?.protocol !== 'http:')
      throw new Error('its sign-in page is no web address');
    this.context.emit({ type: 'step', text: `Waiting for you to sign in at ${page.host}` });
    if (!(await this.context.host.openBrowser({ url: page.href })))
      throw new Error('it needs a browser, and nobody is there');
    const answer = await settledWithin(callback.answer(this.context.signal), SIGN_IN_TIMEOUT_MS);
    if (!answer) throw new Error('nobody signed in within five minutes');
    const code = answer.get('code');
    if (!code) throw new Error(`the authorization server answered "${answer.get('error') ?? 'no code'}"`);
    this.context.keepSecret(code);
    this.context.emit({ type: 'step', text: 'Waiting for the server to answer' });
    return answer;
  }
}
