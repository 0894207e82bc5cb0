import { info, warning } from '@actions/core';
import { messageOf } from '../formats/errors.ts';
import { printable } from '../report/printable.ts';
import { readText } from '../workspace/files.ts';
import { GitHub, isRefusal } from './github.ts';
import { isOn, text } from './inputs.ts';

/** The only step that uses the token. Whatever goes wrong here only warns: the verdict is the server's. */
export async function publish(): Promise<void> {
  const github = new GitHub(text('github-token'));
  if (isOn('comment'))
    await attempt('The comment was not posted', '"pull-requests: write"', () => comment(github));
  if (isOn('sarif'))
    await attempt('SARIF was not uploaded', '"security-events: write" and code scanning', () =>
      upload(github),
    );
}

async function attempt(lapse: string, needs: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const advice = isRefusal(error) ? ` It needs ${needs}; a fork's pull request has a read-only token.` : '';
    warning(`${lapse}: ${printable(messageOf(error)).replace(/\.?$/, '.')}${advice}`);
  }
}

async function comment(github: GitHub): Promise<void> {
  const { GITHUB_EVENT_PATH, GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_RUN_ID } = process.env;
  const event: { pull_request?: { number: number } } = JSON.parse(await readText(GITHUB_EVENT_PATH!));
  if (!event.pull_request) return info('No comment: this run is not of a pull request.');
  const link = `[The whole report](${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID})`;
  const body = `${(await readText(text('comment-file'))).trimEnd()}\n\n${link}`;
  await github.keepComment(event.pull_request.number, `<!-- mcp-assay:${text('key')} -->`, body);
  info('The comment is up to date.');
}

async function upload(github: GitHub): Promise<void> {
  if (!isOn('whole'))
    throw new Error('the run is incomplete, and would close alerts that it did not look for');
  await github.uploadSarif(await readText(text('sarif-file')));
  info('SARIF is uploaded.');
}
