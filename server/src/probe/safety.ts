import { advice } from '../formats/advice.ts';
import type { Config, ProbeSettings } from '../formats/config.ts';
import type { NotMeasured } from '../formats/finding.ts';
import type { Json } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import { Tool } from '../lint/tool.ts';
import { signsOfWriting } from '../lint/write-signs.ts';

export type ToolClass = 'read-only' | 'writer' | 'unannotated';

/** What the tool's annotations say, and nothing else. */
export function classOf({ annotations }: Tool): ToolClass {
  if (annotations.readOnlyHint === false || annotations.destructiveHint === true) return 'writer';
  return annotations.readOnlyHint === true ? 'read-only' : 'unannotated';
}

export interface ClearedTool {
  tool: Tool;
  /** Its place in the catalog. */
  index: number;
  /** Why it must not be called unasked. Missing if it may be. */
  refusal?: NotMeasured;
}

const HOW_TO_VOUCH = `vouch for it ${advice({ terminal: 'with `check --vouch`', editor: 'in the checklist' })} or under "probes" in ${CONFIG_FILE}`;

/** A server's entry under "probes". One that was saved before the server was declared has its reported name. */
export function settingsOf(
  { probes = {}, servers = {} }: Config,
  declared: string | undefined,
  reported: string,
): { key: string; settings: ProbeSettings } {
  const has = (name: string): boolean => Object.hasOwn(probes, name);
  const isInherited = has(reported) && !Object.hasOwn(servers, reported);
  const key = declared !== undefined && (has(declared) || !isInherited) ? declared : reported;
  return { key, settings: has(key) ? probes[key]! : {} };
}

/** One entry for each name, sorted by it. A call goes by name, so every entry of that name must be safe. */
export function clearTools(tools: readonly Json[], settings: ProbeSettings = {}): ClearedTool[] {
  const byName = new Map<string, ClearedTool>();
  tools.forEach((raw, index) => {
    const tool = new Tool(raw);
    if (tool.name === '') return;
    const cleared = byName.get(tool.name) ?? { tool, index };
    const refusal = refusalOf(tool, settings);
    if (refusal && cleared.refusal?.reason !== 'writer') cleared.refusal = { tool: tool.name, ...refusal };
    byName.set(tool.name, cleared);
  });
  return [...byName.keys()].sort().map((name) => byName.get(name)!);
}

/** The user's word outweighs our reading of a name, but not the server's own mark. */
function refusalOf(tool: Tool, { read_only, skip }: ProbeSettings): NotMeasured | undefined {
  const toolClass = classOf(tool);
  if (toolClass === 'writer') return { reason: 'writer', message: 'Marked as writing, so never called.' };
  if (skip?.includes(tool.name))
    return {
      reason: 'skipped',
      message: `Left out by ${advice({ terminal: '--skip-tool, or by ', editor: '' })}"skip" in ${CONFIG_FILE}.`,
    };
  if (read_only?.includes(tool.name)) return undefined;
  const sign = signsOfWriting(tool);
  if (toolClass === 'unannotated') {
    return {
      reason: 'unannotated',
      message: sign
        ? `Not marked read-only, and seems to write. If a tool does, set its readOnlyHint to false; if not, ${HOW_TO_VOUCH}.`
        : `Not marked read-only. If a tool only reads, set its readOnlyHint to true, or ${HOW_TO_VOUCH}.`,
    };
  }
  if (sign === undefined) return undefined;
  return {
    reason: 'may-write',
    message: `Marked read-only, but ${sign}. If it only reads, ${HOW_TO_VOUCH}.`,
  };
}

export function isLoopback(url: string): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(url).hostname);
}
