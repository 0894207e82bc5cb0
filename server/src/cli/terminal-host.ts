import type * as Prompts from '@inquirer/prompts';
import type { Choice, Host } from '../formats/host.ts';
import { printable } from '../report/printable.ts';
import { printAside } from './output.ts';
import type { Progress } from './progress.ts';

/** Asks on the terminal. Where there is none, as in CI or a pipe, every question goes unanswered. */
export function terminalHost(progress: Progress, cancellation: AbortController): Host {
  const attended = process.stderr.isTTY && !process.env.CI && process.stdin.isTTY;
  const context = { output: process.stderr, signal: cancellation.signal };

  async function prompt<T>(ask: (prompts: typeof Prompts) => Promise<T>): Promise<T | undefined> {
    if (!attended || cancellation.signal.aborted) return undefined;
    const prompts = await import('@inquirer/prompts');
    // A prompt takes Ctrl-C as a key, and rejects.
    return progress.pausedFor(() => ask(prompts)).catch(() => void cancellation.abort());
  }
  const options = (choices: Choice[]): { value: string; name: string; description?: string }[] =>
    choices.map(({ value, label, detail }) => ({
      value,
      name: printable(label),
      description: detail && printable(detail),
    }));

  return {
    confirm: ({ message, detail, action }) =>
      prompt(({ confirm }) => {
        printAside(detail ? `${message}\n${detail}` : message);
        return confirm({ message: `${printable(action)}?`, default: false }, context);
      }),
    pick: ({ message, choices }) =>
      prompt(({ select }) => select({ message: printable(message), choices: options(choices) }, context)),
    checklist: ({ message, choices }) =>
      prompt(({ checkbox }) =>
        checkbox({ message: printable(message), choices: options(choices), pageSize: 15 }, context),
      ),
    input: ({ message, initial, password: hidden }) =>
      prompt(({ input, password }) =>
        hidden
          ? password({ message: printable(message), mask: true }, context)
          : input({ message: printable(message), default: initial }, context),
      ),
    async openBrowser({ url }) {
      const browser = process.env.BROWSER;
      if (!attended && !browser) return false;
      await progress.pausedFor(async () => printAside(`Sign in at ${url}`));
      const { default: open } = await import('open');
      // Without a browser here, the address above can still be opened by hand.
      const opener = await open(url, browser ? { app: { name: browser } } : {}).catch(() => undefined);
      opener?.on('error', () => {});
      return true;
    },
    readSecret: async ({ key }) => (await import('../workspace/secret-store.ts')).readSecret(key),
    storeSecret: async ({ key, value }) =>
      (await import('../workspace/secret-store.ts')).storeSecret(key, value),
  };
}
