import type { Config } from '../formats/config.ts';
import type { SettingsOf } from './model.ts';

/** Room for some thinking and a call or an answer. The cap reserves all of it for each request. */
const MAX_OUTPUT_TOKENS = 4096;

export function maxOutputTokensOf(id: string, config: Config): number {
  return config.models?.[id]?.max_output_tokens ?? MAX_OUTPUT_TOKENS;
}

export const settingsOf: SettingsOf = (id, config) => ({
  max_output_tokens: maxOutputTokensOf(id, config),
  ...(id.startsWith('qwen:') && { enable_thinking: false }),
});
