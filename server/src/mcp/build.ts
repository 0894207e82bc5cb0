import type { JobContext } from '../formats/job.ts';
import type { StdioLaunch } from '../formats/target.ts';
import { Child, describeEnding } from './child.ts';
import { quoteLastWords } from './failed-handshake.ts';
import { LastWords } from './last-words.ts';
import { LineReader } from './line-reader.ts';
import { StartFailure } from './start-failure.ts';

/** Runs the server's build command. It has no time limit, and ends if the job is cancelled. */
export async function runBuild(
  launch: StdioLaunch,
  context: JobContext,
  subject: string = 'The build',
  /** Takes the standard output, which then goes into no event. */
  takeOutput?: (lines: string[]) => void,
): Promise<void> {
  context.signal.throwIfAborted();
  const child = new Child(launch, context);
  const words = new LastWords();
  child.process.stdin.end();
  for (const name of ['stdout', 'stderr'] as const) {
    const onLines = (lines: string[]): void => {
      const text = context.redact(lines.join('\n'));
      words.add(name, text.split('\n'), context.emit({ type: 'build', text }));
    };
    void new LineReader(child.process[name], (name === 'stdout' && takeOutput) || onLines, () => {});
  }
  context.signal.addEventListener('abort', () => void child.stop(), { once: true });
  const ending = await child.ended;
  await child.stop();
  context.signal.throwIfAborted();
  if (ending.started && ending.code === 0) return;
  const evidence = words.evidence();
  throw new StartFailure(
    'build',
    `${subject} ${describeEnding(ending, launch)}.${quoteLastWords(evidence)}`,
    evidence,
  );
}
