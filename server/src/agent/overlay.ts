import mergePatch from 'tiny-merge-patch';
import { InputError } from '../formats/errors.ts';
import { member, type JsonObject } from '../formats/json.ts';
import type { Overlay } from '../formats/overlay.ts';
import { didYouMean } from '../formats/suggest.ts';
import type { ModelTool } from './model.ts';

/** A model is shown no more of a tool than this, so no overlay can change what a tool is allowed to do. */
export function shownTool(name: string, entry: JsonObject, overlay?: Overlay): ModelTool {
  const patch = member(overlay?.tools, name) as JsonObject | undefined;
  const { description, inputSchema } = patch ? (mergePatch(entry, patch) as JsonObject) : entry;
  return {
    name,
    description: typeof description === 'string' && description !== '' ? description : undefined,
    inputSchema: inputSchema ?? { type: 'object' },
  };
}

/** A patch that reaches no model would be measured as one that does not help. */
export function refuseIdleOverlay({ tools }: Overlay, listed: ReadonlySet<string>): void {
  for (const [name, patch] of Object.entries(tools)) {
    if (!listed.has(name)) {
      throw new InputError(
        `The overlay changes "${name}", which the server does not list.${didYouMean(name, listed)}`,
      );
    }
    if (patch.name !== undefined && patch.name !== name)
      throw new InputError(`The overlay renames "${name}". It can change only descriptions and schemas.`);
  }
}
