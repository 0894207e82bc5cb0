import { advice } from '../formats/advice.ts';
import type { ProbeSettings } from '../formats/config.ts';
import { InputError } from '../formats/errors.ts';
import type { Host } from '../formats/host.ts';
import type { Json } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { Target } from '../formats/target.ts';
import { clip } from '../formats/words.ts';
import { openingOf } from '../lint/text/words.ts';
import { signsOfWriting } from '../lint/write-signs.ts';
import { clearTools, isLoopback } from '../probe/safety.ts';

/** Throws unless the server is on this machine or the user has given their word. Nothing is sent before. */
export async function guardRemoteUrl(
  { launch }: Target,
  allowed: boolean | undefined,
  host: Host,
  detail: string = 'It is sent unknown methods, and valid and invalid calls to its read-only tools.',
): Promise<void> {
  if (allowed || launch.transport === 'stdio' || isLoopback(launch.url)) return;
  const { host: name } = new URL(launch.url);
  const agreed = await host.confirm({
    message: `Probe ${name}, which is not on this machine?`,
    detail,
    action: 'Probe it',
  });
  if (agreed) return;
  throw new InputError(
    `${name} is not on this machine, so nothing was sent to it. If it is yours to probe, ${advice({ terminal: 'pass --allow-remote-http; `lint` only lists its catalog', editor: 'start again and agree when asked' })}.`,
  );
}

/** Whether tools may be called at all. */
export async function confirmTarget(
  { unconfirmed }: Target,
  name: string,
  host: Host,
  tools: string = 'the read-only tools',
): Promise<boolean> {
  if (!unconfirmed) return true;
  const agreed = await host.confirm({
    message: `Call ${tools} of "${name}"?`,
    detail: "It does not seem to be this workspace's own server, and it runs with your real credentials.",
    action: 'Call them',
  });
  return agreed === true;
}

/** For a job that can do nothing without calling tools. */
export async function requireConfirmedTarget(target: Target, host: Host, tools?: string): Promise<void> {
  const { name = 'the server' } = target;
  if (await confirmTarget(target, name, host, tools)) return;
  throw new InputError(
    `"${name}" does not seem to be this workspace's own server, so no tool was called. If it is the right one, ${advice({ terminal: 'name it with --server', editor: 'start again and agree when asked' })}.`,
  );
}

export interface Vouching {
  root: string;
  /** The server's key under "probes". */
  name: string;
  tools: readonly Json[];
  settings: ProbeSettings;
  /** Ask even though the user has answered before. */
  again?: boolean;
}

/** Offers the tools that only the user's word can clear, and saves the answer, even an empty one. */
export async function offerVouching(
  { root, name, tools, settings, again }: Vouching,
  host: Host,
): Promise<ProbeSettings> {
  if (settings.read_only !== undefined && !again) return settings;
  const doubted = clearTools(tools, settings).filter(
    ({ refusal }) => refusal?.reason === 'unannotated' || refusal?.reason === 'may-write',
  );
  if (doubted.length === 0) return settings;
  const ticked = await host.checklist({
    message: `Which of these tools only read? Those that you tick are called, and saved in ${CONFIG_FILE}.`,
    choices: doubted.map(({ tool }) => {
      const sign = signsOfWriting(tool);
      return {
        value: tool.name,
        label: sign ? `${tool.name} (${sign})` : tool.name,
        detail: clip(openingOf(tool.description), 200),
      };
    }),
  });
  if (!ticked) return settings;
  const read_only = [...(settings.read_only ?? []), ...ticked];
  const { setInConfig } = await import('../workspace/config-edit.ts');
  await setInConfig(root, ['probes', name, 'read_only'], read_only);
  return { ...settings, read_only };
}
