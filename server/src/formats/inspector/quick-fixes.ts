import type { Finding } from '../finding.ts';
import type { Json } from '../json.ts';
import { OPEN_PATCH, topicOf, type Topic, type TopicInFile } from './topic.ts';

export interface PatchCommand {
  title: string;
  command: string;
  arguments: [TopicInFile];
}

/** For the findings at one place: a way to try each description patch, and one to draft each faulty description. */
export function patchCommands(
  findings: readonly Finding[],
  tools: readonly Json[] | undefined,
  file: Omit<TopicInFile, 'topic'>,
): PatchCommand[] {
  const tries = new Map<string, Topic>();
  const drafts = new Map<string, Topic>();
  for (const finding of findings) {
    for (const patch of finding.patches ?? []) {
      const topic = topicOf(finding, patch, tools);
      if (topic) tries.set(`Try this patch: ${patch.title}…`, topic);
    }
    const topic = topicOf(finding, undefined, tools);
    if (!topic) continue;
    const key = JSON.stringify([topic.tool, topic.pointer]);
    drafts.set(key, { ...topic, problems: [...(drafts.get(key)?.problems ?? []), ...topic.problems] });
  }
  // Tools can share one text in the source.
  const titled = [...drafts.values()].map((topic): [string, Topic] => [
    drafts.size > 1 ? `Draft a description for ${topic.tool}…` : 'Draft a description…',
    topic,
  ]);
  return [...tries, ...titled].map(([title, topic]) => ({
    title,
    command: OPEN_PATCH,
    arguments: [{ ...file, topic }],
  }));
}
