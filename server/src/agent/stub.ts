import type { JsonObject } from '../formats/json.ts';
import { toPath } from '../formats/json.ts';
import type { ToolCall } from '../formats/trial.ts';
import { validArguments } from '../probe/arguments/valid.ts';
import { madeUp, type Result } from './result.ts';

/** Made from the call and its tool's schemas alone, so a valid call to the wrong tool succeeds too. */
export function stubResult(call: ToolCall, tool: JsonObject | undefined): Result {
  if (call.schema_faults.length > 0) {
    const faults = call.schema_faults.map(
      ({ pointer, message }) => `${toPath(pointer).join('.') || 'the input'} ${message}`,
    );
    return madeUp('stub', true, `Invalid arguments: ${faults.join('; ')}.`);
  }
  const structured = tool?.outputSchema && validArguments(tool.outputSchema, { tool: call.tool })?.value;
  if (structured) return { ...madeUp('stub', false, JSON.stringify(structured)), structured };
  return madeUp('stub', false, JSON.stringify({ status: 'ok', received: call.arguments }));
}
