import { InputError } from '../../formats/errors.ts';
import type { JsonObject } from '../../formats/json.ts';
import { clip } from '../../formats/words.ts';
import { idOf, objectOf, objectsOf, stringOf, uniqueKey, usageOf, wordsIn } from '../content.ts';
import { Conversation } from '../conversation.ts';
import type { Reader, Sink } from '../episode.ts';

/** Harbor's Agent Trajectory Interchange Format. */
export class AtifReader implements Reader {
  constructor(private readonly sink: Sink) {}

  read(record: JsonObject, file: string, line: number): 'atif' | undefined {
    const version = stringOf(record.schema_version);
    if (!version?.startsWith('ATIF') || !Array.isArray(record.steps)) return undefined;
    if (!/^ATIF-v1\b/.test(version))
      throw new InputError(`it is ${clip(version, 40)}, and this version of MCP Assay reads ATIF-v1`);
    // The list grows as subagents are met.
    const trajectories = [record];
    for (const trajectory of trajectories) {
      const conversation = new Conversation(this.sink, { format: 'atif', file, line });
      const model = stringOf(objectOf(trajectory.agent).model_name);
      for (const step of objectsOf(trajectory.steps)) readStep(conversation, step, model);
      conversation.end();
      trajectories.push(...objectsOf(trajectory.subagent_trajectories));
    }
    return 'atif';
  }
}

function readStep(conversation: Conversation, step: JsonObject, model: string | undefined): void {
  const text = wordsIn(step.message);
  if (step.source === 'user') conversation.request(text || undefined, stringOf(step.timestamp));
  // A trajectory that continues another may open with a copy of its steps.
  if (step.is_copied_context === true) return;
  const calls = objectsOf(step.tool_calls).filter(({ function_name }) => stringOf(function_name));
  if (step.source === 'agent') {
    const { prompt_tokens, completion_tokens, cached_tokens } = objectOf(step.metrics);
    const usage = usageOf(prompt_tokens, completion_tokens, cached_tokens);
    conversation.turn(text, stringOf(step.model_name) ?? model, usage);
  }
  for (const call of calls) {
    const id = idOf(call.tool_call_id);
    conversation.call({
      id,
      key: uniqueKey(id),
      name: call.function_name as string,
      arguments: call.arguments,
    });
  }
  const results = objectsOf(objectOf(step.observation).results);
  for (const [index, result] of results.entries()) {
    // A result that names no call is that of the call in its place, or else the environment's own word.
    const inPlace = results.length === calls.length ? (idOf(calls[index]!.tool_call_id) ?? '') : undefined;
    const id = idOf(result.source_call_id) ?? inPlace;
    const flag = result.is_error ?? objectOf(result.extra).is_error;
    if (id !== undefined)
      conversation.result(id, result.content ?? undefined, typeof flag === 'boolean' ? flag : undefined);
  }
}
