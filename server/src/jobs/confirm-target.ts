import { InputError } from '../formats/errors.ts';
import type { Host } from '../formats/host.ts';
import type { Target } from '../formats/target.ts';

/** Throws unless the user chose this server, or now agrees that `caller` may call its tools. */
export async function confirmTarget(
  { unconfirmed, name }: Target,
  caller: string,
  host: Host,
): Promise<void> {
  if (!unconfirmed) return;
  const subject = `${name ?? 'The server'} does not seem to be this workspace's own, and ${caller} calls its tools.`;
  if (await host.confirm({ message: `${subject} Go on?`, action: 'Call them' })) return;
  throw new InputError(`${subject} If it is the right one, name it with --server.`);
}
