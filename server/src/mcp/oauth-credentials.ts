import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import type { JobContext } from '../formats/job.ts';
import type { HttpLaunch } from '../formats/target.ts';
import type { OAuthCallback } from './oauth-callback.ts';

const VERSION = 1;

/** The SDK stamps the client and the tokens with their issuer, and uses them with no other. */
interface Stored {
  version: typeof VERSION;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  callbackPort?: number;
}

/** What one server's sign-in leaves in the host's secret store. */
export class OAuthCredentials {
  private constructor(
    private readonly launch: HttpLaunch,
    private readonly context: JobContext,
    private stored: Stored,
  ) {
    this.keepSecrets();
  }

  static async load(launch: HttpLaunch, context: JobContext): Promise<OAuthCredentials> {
    let stored: Stored = { version: VERSION };
    try {
      const found = JSON.parse((await context.host.readSecret({ key: keyFor(launch) })) ?? '{}') as Stored;
      if (found.version === VERSION) stored = found;
    } catch {
      // Signing in again replaces it.
    }
    return new OAuthCredentials(launch, context, stored);
  }

  get callbackPort(): number | undefined {
    return this.stored.callbackPort;
  }

  tokens(): StoredOAuthTokens | undefined {
    return this.stored.tokens;
  }

  forgetRegistration(): void {
    if (!this.launch.oauth?.clientId) this.stored = { version: VERSION };
  }

  /** For one attempt. `authorizationUrl` is set if that needs the user. */
  provider(callback: OAuthCallback): OAuthClientProvider & { authorizationUrl?: URL } {
    const { clientId, clientSecret } = this.launch.oauth ?? {};
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    const provider: OAuthClientProvider & { authorizationUrl?: URL } = {
      redirectUrl: callback.url,
      clientMetadata: {
        client_name: 'MCP Assay',
        application_type: 'native',
        redirect_uris: [callback.url],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      // The SDK logs to the console otherwise, which is where our JSON goes.
      sdkLogger: {},
      state: () => callback.state,
      clientInformation: (asked) =>
        clientId
          ? { client_id: clientId, client_secret: clientSecret, issuer: asked?.issuer }
          : this.stored.client,
      saveClientInformation: (client) => this.save({ client, callbackPort: callback.port }),
      tokens: () => this.tokens(),
      saveTokens: (tokens) => this.save({ tokens }),
      redirectToAuthorization: (url) => void (provider.authorizationUrl = url),
      saveCodeVerifier: (value) => this.context.keepSecret((verifier = value)),
      codeVerifier: () => verifier,
      saveDiscoveryState: (state) => void (discovery = state),
      discoveryState: () => discovery,
      invalidateCredentials: (scope) =>
        this.save({
          ...((scope === 'all' || scope === 'client') && { client: undefined }),
          ...((scope === 'all' || scope === 'tokens') && { tokens: undefined }),
        }),
    };
    return provider;
  }

  private save(change: Partial<Stored>): Promise<void> {
    this.stored = { ...this.stored, ...change };
    this.keepSecrets();
    return this.context.host.storeSecret({ key: keyFor(this.launch), value: JSON.stringify(this.stored) });
  }

  private keepSecrets(): void {
    const { client, tokens } = this.stored;
    for (const secret of [
      client?.client_secret,
      tokens?.access_token,
      tokens?.refresh_token,
      tokens?.id_token,
    ]) {
      if (secret) this.context.keepSecret(secret);
    }
  }
}

function keyFor({ url, oauth }: HttpLaunch): string {
  const { origin, pathname } = new URL(url);
  return `oauth ${origin}${pathname} ${oauth?.clientId ?? ''}`;
}
