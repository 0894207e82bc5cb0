import type { JobContext } from '../formats/job.ts';
import type { StdioLaunch } from '../formats/target.ts';
import { FRAME_TOO_LARGE, type Channel, type ChannelListener } from './channel.ts';
import { Child, describeEnding } from './child.ts';
import { LineReader } from './line-reader.ts';

export function openStdio(launch: StdioLaunch, listener: ChannelListener, context: JobContext): Channel {
  const child = new Child(launch, context);
  const { stdin, stdout, stderr } = child.process;
  const output = new LineReader(
    stdout,
    (lines) => lines.forEach((line) => listener.text(line)),
    () => {
      listener.closed(FRAME_TOO_LARGE);
      stdout.destroy();
    },
  );
  void new LineReader(stderr, listener.stderr, () =>
    listener.stderr(['[a line past the size limit was dropped]']),
  );
  void child.ended.then((ending) =>
    listener.closed({
      cause: ending.started ? 'closed' : 'unreachable',
      message: describeEnding(ending, launch),
    }),
  );
  return {
    transport: 'stdio',
    child,
    send: async (_message, text) => void stdin.write(`${text}\n`),
    unfinished: () => output.unfinished,
    sawBadBytes: () => output.sawBadBytes,
    close: () => child.stop(),
  };
}
