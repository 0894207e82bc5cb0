import { advice } from '../formats/advice.ts';
import type { JobContext } from '../formats/job.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { StdioLaunch } from '../formats/target.ts';
import { clip } from '../formats/words.ts';
import { Child, describeEnding } from './child.ts';
import { quoteLastWords } from './failed-handshake.ts';
import { LastWords } from './last-words.ts';
import { LineReader } from './line-reader.ts';
import { StartFailure } from './start-failure.ts';

const COMMAND_NOT_FOUND = 127;

/** A build that we proposed is written down nowhere, so a failure quotes it and says how to do without. */
export async function buildServer(
  launch: StdioLaunch,
  context: JobContext,
  shownWords: string[],
): Promise<void> {
  const command = clip(context.redact(shownWords.join(' ')), 80);
  try {
    await runBuild(launch, context, `The build (${command})`);
  } catch (error) {
    if (!(error instanceof StartFailure)) throw error;
    const mend = error.message.includes(`status ${COMMAND_NOT_FOUND}.`)
      ? "A program that it runs is missing: install the project's development dependencies."
      : 'Mend the build.';
    const without = advice({
      terminal: 'give the command, as in `check -- node dist/index.js`',
      editor: `declare the server in ${CONFIG_FILE} with no "build"`,
    });
    throw new StartFailure(
      'build',
      error.message,
      error.evidence,
      `${mend} To start the server as it is, ${without}.`,
    );
  }
}

/** Runs a build or set-up command. It has no time limit, and ends if the job is cancelled. */
export async function runBuild(
  launch: StdioLaunch,
  context: JobContext,
  subject: string,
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
