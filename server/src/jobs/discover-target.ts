import { basename } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { advice } from '../formats/advice.ts';
import { InputError } from '../formats/errors.ts';
import type { JobContext, ServerRequest } from '../formats/job.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { Target } from '../formats/target.ts';
import type { Candidate } from '../workspace/discovery/candidate.ts';
import { chooseServer } from '../workspace/discovery/choose.ts';
import { findCandidates } from '../workspace/discovery/find.ts';
import { resolveEntry } from '../workspace/discovery/resolve.ts';
import { targetOf } from '../workspace/entry.ts';
import type { Variables } from '../workspace/launch.ts';
import { hideCredentials } from '../workspace/secrets.ts';

/** The target for a request that gives no command or URL. */
export async function discoverTarget(
  request: ServerRequest,
  context: JobContext,
  fileEnv: Variables,
): Promise<Target> {
  const { root, server: choice } = request;
  const found = await findCandidates(root, request.configFile);
  const chosen = await chooseServer(found, choice.server, context);
  if (!chosen) return askForTarget(request, context, fileEnv);

  const { candidate, byUser } = chosen;
  if (candidate.problem) throw new InputError(candidate.problem);
  if (candidate.sandboxed) await confirmLeavingSandbox(candidate, context);
  const { entry, secrets } = await resolveEntry(candidate, root, fileEnv, context);
  const target = targetOf(entry, root, choice, fileEnv);
  return {
    ...target,
    name: candidate.declaration && candidate.name,
    secrets: [...secrets, ...target.secrets],
    unconfirmed: !candidate.own && !byUser,
    declaredAt: candidate.location,
  };
}

async function confirmLeavingSandbox({ name, summary }: Candidate, { host }: JobContext): Promise<void> {
  const isConfirmed = await host.confirm({
    message: `"${name}" is declared to run in VS Code's sandbox. Start it outside the sandbox?`,
    detail: `It will have your access to files and the network: ${summary}`,
    action: 'Start without the sandbox',
  });
  if (isConfirmed) return;
  throw new InputError(
    `"${name}" was not started, as it is declared to run in VS Code's sandbox and would run outside it. ` +
      `To start it anyway, give its command after "--" or declare it in ${CONFIG_FILE}.`,
  );
}

async function askForTarget(
  request: ServerRequest,
  context: JobContext,
  fileEnv: Variables,
): Promise<Target> {
  const { root, server: choice } = request;
  const message = 'No MCP server was found here. Which command starts yours, or what is its URL?';
  const words = parseArgsStringToArgv((await context.host.input({ message })) ?? '');
  const [first, ...args] = words;
  if (!first) {
    const ways = [
      'give its command after "--" (such as: -- node server.js)',
      'pass --url URL',
      `or declare it in ${CONFIG_FILE}`,
    ];
    throw new InputError(
      `No MCP server was found in ${root}. To name one, ${advice({ terminal: ways.join(', '), editor: `check again and type its command or URL, or declare it in ${CONFIG_FILE}` })}.`,
    );
  }
  const isUrl = /^https?:\/\//i.test(first);
  const target = targetOf(isUrl ? { url: first } : { command: words }, root, choice, fileEnv);

  const holdsCredential =
    hideCredentials(words).some((word, index) => word !== words[index]) ||
    target.secrets.some((secret) => words.some((word) => word.includes(secret)));
  if (holdsCredential) {
    const text = `This holds a credential, so it is not saved. In ${CONFIG_FILE}, write \${env:NAME} in its place.`;
    context.emit({ type: 'note', text });
    return target;
  }
  const question = {
    message: `Save this server in ${CONFIG_FILE}?`,
    detail: words.join(' '),
    action: 'Save',
  };
  if (request.configFile || !(await context.host.confirm(question))) return target;
  const { setInConfig } = await import('../workspace/config-edit.ts');
  const name = basename(root);
  await setInConfig(root, ['servers', name], isUrl ? { url: first } : { command: first, args });
  return { ...target, name };
}
