import type { HostId } from '../../formats/names.ts';
import { listOf } from '../../formats/words.ts';
import type { LintSettings } from '../rule.ts';

const HOST_NAMES: Record<HostId, string> = {
  anthropic: 'Anthropic',
  'claude-code': 'Claude Code',
  openai: 'OpenAI',
  gemini: 'Gemini',
  vscode: 'VS Code',
  cursor: 'Cursor',
};

/** What each host does about a fault, starting with a verb: "refuses the request". */
type Effects = Partial<Record<HostId, string | false>>;

/**
 * "Anthropic and OpenAI refuse the request; VS Code cuts it", for the hosts that the server must work in.
 * Empty if none of those minds.
 */
export function effectsIn({ hosts }: LintSettings, effects: Effects): string {
  const namesByEffect = new Map<string, string[]>();
  for (const [host, effect] of Object.entries(effects) as [HostId, string | false][]) {
    if (effect && hosts.has(host))
      namesByEffect.set(effect, [...(namesByEffect.get(effect) ?? []), HOST_NAMES[host]]);
  }
  const plural = (effect: string): string =>
    effect.replace(/^(\w+)s\b/, (verb, stem) => (verb === 'is' ? 'are' : stem));
  return [...namesByEffect]
    .map(([effect, names]) => `${listOf(names)} ${names.length > 1 ? plural(effect) : effect}`)
    .join('; ');
}
