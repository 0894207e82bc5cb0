import { once } from 'node:events';
import { EXIT } from '../formats/errors.ts';
import type { Commands, JobContext, JobResult, ServerRequest } from '../formats/job.ts';
import type { SessionCommand } from '../formats/session.ts';
import { LiveServer } from './live-server.ts';
import { Calls } from './session/calls.ts';
import { Consent } from './session/consent.ts';
import { Link } from './session/link.ts';
import { Questions } from './session/questions.ts';

/** The lasting job that manual calls share. It starts nothing before its first command, and ends when cancelled. */
export function session(
  request: ServerRequest,
  context: JobContext,
  commands: Commands,
): Promise<JobResult<never>> {
  return LiveServer.use(request, context, async (server) => {
    const questions = new Questions(context);
    const link = new Link(server, request, context, questions.answerer);
    const consent = new Consent(server.target, request, context);
    const calls = new Calls(link, consent, context);
    const underWay = new Map<string, AbortController>();

    const cancellable = async (id: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> => {
      const controller = new AbortController();
      underWay.set(id, controller);
      await work(controller.signal).finally(() => underWay.delete(id));
      // A server's request does not say which call it belongs to.
      if (controller.signal.aborted && underWay.size === 0) questions.cancelAll();
    };

    commands.serve(async (command: SessionCommand) => {
      switch (command.type) {
        case 'connect':
          return void (await link.ready());

        case 'refresh':
          return underWay.size === 0 ? link.refresh() : undefined;
        case 'call':
          return cancellable(command.id, (signal) => calls.make(command, signal));
        case 'cancel':
          return underWay.get(command.id)?.abort();
        case 'complete':
          return calls.complete(command);
        case 'answer':
          return questions.answer(command);
      }
    });
    if (!context.signal.aborted) await once(context.signal, 'abort');
    return { exitCode: EXIT.cancelled };
  });
}
