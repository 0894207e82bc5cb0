import { InputError } from '../formats/errors.ts';
import type { Host } from '../formats/host.ts';
import type { Target } from '../formats/target.ts';
import { isLoopback } from '../probe/safety.ts';

/** Throws unless the server is on this machine or the user has given their word. Nothing is sent before. */
export async function guardRemoteUrl(
  { launch }: Target,
  allowed: boolean | undefined,
  host: Host,
): Promise<void> {
  if (allowed || launch.transport === 'stdio' || isLoopback(launch.url)) return;
  const { host: name } = new URL(launch.url);
  const agreed = await host.confirm({
    message: `Probe ${name}, which is not on this machine?`,
    detail: 'It is sent unknown methods, and valid and invalid calls to its read-only tools.',
    action: 'Probe it',
  });
  if (agreed) return;
  throw new InputError(
    `${name} is not on this machine, so nothing was sent to it. If it is yours to probe, pass --allow-remote-http; \`lint\` only lists its catalog.`,
  );
}
