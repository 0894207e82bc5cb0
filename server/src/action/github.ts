import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { HttpClient, HttpClientError } from '@actions/http-client';
import manifest from '../../../package.json' with { type: 'json' };

const PAGE = 100;
const TIMEOUT_MS = 30_000;
const PROCESSING = { looks: 10, pauseMs: 1000 };

interface Comment {
  id: number;
  body?: string;
  user: { login: string; type: string } | null;
}

export function isRefusal(error: unknown): boolean {
  return error instanceof HttpClientError && error.statusCode === 403;
}

/** The few requests that the action makes of the repository that it runs in. */
export class GitHub {
  private readonly client: HttpClient;
  private readonly api = process.env.GITHUB_API_URL;
  private readonly repository = `${this.api}/repos/${process.env.GITHUB_REPOSITORY}`;

  constructor(token: string) {
    this.client = new HttpClient(manifest.name, [], {
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/vnd.github+json',
        'x-github-api-version': '2022-11-28',
      },
      allowRetries: true,
      maxRetries: 3,
      socketTimeout: TIMEOUT_MS,
    });
  }

  /** Edits our comment that begins with the marker, or adds one. */
  async keepComment(pullRequest: number, marker: string, text: string): Promise<void> {
    const comments = `${this.repository}/issues/${pullRequest}/comments`;
    const document = { body: `${marker}\n${text}` };
    const earlier = await this.findComment(comments, marker);
    const edited =
      earlier &&
      (await this.client.patchJson(`${this.repository}/issues/comments/${earlier.id}`, document)).result;
    if (!edited) found(await this.client.postJson(comments, document));
  }

  async uploadSarif(sarif: string): Promise<void> {
    const uploads = `${this.repository}/code-scanning/sarifs`;
    const { GITHUB_SHA: commit_sha, GITHUB_REF: ref } = process.env;
    const upload = { commit_sha, ref, sarif: gzipSync(sarif).toString('base64') };
    const { id } = found(await this.client.postJson<{ id: string }>(uploads, upload));
    // A file is accepted first, and may be rejected afterwards.
    for (let look = 0; look < PROCESSING.looks; look++) {
      if (look > 0) await sleep(PROCESSING.pauseMs);
      const { result } = await this.client.getJson<{ processing_status: string; errors?: string[] | null }>(
        `${uploads}/${id}`,
      );
      if (result?.processing_status === 'failed')
        throw new Error(result.errors?.join(' ') ?? 'Processing failed.');
      if (result?.processing_status === 'complete') return;
    }
  }

  private async findComment(comments: string, marker: string): Promise<Comment | undefined> {
    // A workflow's or an app's token has no user, and writes as a bot.
    const self = await this.client.getJson<{ login: string }>(`${this.api}/user`).catch(() => undefined);
    const login = self?.result?.login;
    const isOurs = ({ body, user }: Comment): boolean =>
      body?.startsWith(marker) === true &&
      (login === undefined ? user?.type === 'Bot' : user?.login === login);
    for (let page = 1; ; page++) {
      const batch = found(await this.client.getJson<Comment[]>(`${comments}?per_page=${PAGE}&page=${page}`));
      const ours = batch.find(isOurs);
      if (ours || batch.length < PAGE) return ours;
    }
  }
}

/** The client takes a 404 for an empty answer. */
function found<T>({ result, statusCode }: { result: T | null; statusCode: number }): T {
  if (result === null) throw new HttpClientError(`GitHub answered ${statusCode}.`, statusCode);
  return result;
}
