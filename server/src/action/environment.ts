import { setOutput } from '@actions/core';
import { text } from './inputs.ts';

/** GitHub's tokens, our inputs, and the files through which one step steers the later ones. */
const RUNNERS_OWN =
  /^(INPUT_.*|ACTIONS_.*TOKEN.*|(GH|GITHUB)_(ENTERPRISE_)?TOKEN|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY))$/i;

/** A step of its own, so that the token is in no process above the server either. */
export function findTokenHolders(): void {
  const tokens = [text('github-token'), text('job-token')].filter(Boolean);
  const holders = Object.entries(process.env).filter(([, value]) =>
    tokens.some((token) => value?.includes(token)),
  );
  setOutput('names', JSON.stringify(holders.map(([name]) => name)));
}

/** What the commands, and so the server under test, inherit. */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const withheld = new Set<string>(JSON.parse(text('withheld')));
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !RUNNERS_OWN.test(name) && !withheld.has(name)),
  );
}
