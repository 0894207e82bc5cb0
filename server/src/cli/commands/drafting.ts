// review, draft and save-case.
import type { Command } from 'commander';
import type { Finding } from '../../formats/finding.ts';
import type { DraftRequest, OneModelRequest, SaveCaseRequest } from '../../formats/job.ts';
import { MAX_TOOLS } from '../../formats/limits.ts';
import { textOptions } from '../../jobs/render.ts';
import type * as Texts from '../../report/drafting-text.ts';
import type { TextOptions } from '../../report/findings-text.ts';
import {
  allOption,
  collect,
  formatOption,
  numberUpTo,
  serverRequest,
  wholeNumber,
  withServerOptions,
  type OutputOptions,
  type ServerOptions,
} from '../options.ts';
import { exit, printText } from '../output.ts';
import { terminalStyle } from '../print.ts';
import { runInTerminal } from '../run.ts';

type AskingOptions = ServerOptions & Omit<OneModelRequest, 'root'> & { tool?: string[] };

/** `framed` are the findings that get a code frame. */
async function print(
  write: (texts: typeof Texts, style: TextOptions) => string,
  { all }: OutputOptions,
  framed: Finding[] = [],
): Promise<void> {
  const style = await textOptions(framed, { root: process.cwd(), all, ...terminalStyle() });
  printText(write(await import('../../report/drafting-text.ts'), style));
}

function withOneModel(command: Command): Command {
  return command
    .addOption(allOption())
    .optionsGroup('Model:')
    .option('--model <provider:name>', '(default: the first of EVAL_MODELS, or Claude Haiku)')
    .option('--max-cost <dollars>', 'the most that it may spend (default: 0.20)', numberUpTo(Infinity))
    .option('--retries <n>', 'after a rate limit or an outage', wholeNumber(0, 100))
    .optionsGroup('Options:');
}

export function addReview(program: Command): void {
  withOneModel(withServerOptions(program.command('review')))
    .usage('[options] [CATALOG | TRACE…] [-- COMMAND ARGS…]')
    .argument(
      '[files...]',
      "a saved catalog, or traces, cassettes and their folders (default: the server's catalog)",
    )
    .summary("ask a model's opinion of a catalog or of traces")
    .description(
      'Send a catalog, or traces, to a model for what no rule can see. Each opinion quotes its text, and none fails the command. No tool is called.',
    )
    .option('--tool <name>', 'of a catalog: only this tool (repeatable)', collect)
    .option('--trial <number|case>', 'of traces: only this trial, or those of this case')
    .action(async (files: string[], options: AskingOptions & { trial?: string }) => {
      const request = { ...options, ...serverRequest(options), files, tools: options.tool };
      const { review } = await import('../../jobs/review.ts');
      await exit(
        await runInTerminal(
          {
            name: 'review',
            work: (context) => review(request, context),
            // A line of a trace makes no code frame.
            print: (report) =>
              print(
                (texts, style) => texts.reviewText(report, style),
                options,
                report.subject === 'catalog' ? report.findings : [],
              ),
          },
          options,
        ),
      );
    });
}

export function addDraft(program: Command): void {
  withOneModel(withServerOptions(program.command('draft')))
    .usage('[options] [-- COMMAND ARGS…]')
    .summary('have a model draft a suite of cases from the catalog')
    .description(
      'Draft plain, vague, look-alike and fault-injected cases, for the riskiest tools without a case first. Those that fail the lint are redrafted once, or dropped. No tool is called and no file is overwritten.',
    )
    .option('--tool <name>', 'more cases, for this tool and its look-alikes only (repeatable)', collect)
    .option('--max-tools <n>', 'how many tools to draft for (default: 12)', wholeNumber(1, MAX_TOOLS))
    .option('--tools-file <file>', 'a saved catalog, in place of a server')
    .option('--fixture <name>', 'give each case this fixture, and the model its facts')
    .option('--no-fixture', 'give them none, though your other cases share one')
    .option('--principal <name>', 'give each case this principal')
    .option('--no-principal', 'give them none, though your other cases share one')
    .option('--surface <name>', 'one of "surfaces" in mcp-assay.json')
    .option('--out <file>', 'a new *.cases.json file (default: drafted.cases.json, or the next free name)')
    .option('--dry-run', 'ask the model and print the cases, but write nothing')
    .action(async (options: AskingOptions & Omit<DraftRequest, keyof ServerOptions>) => {
      const request = { ...options, ...serverRequest(options), tools: options.tool };
      const { draft } = await import('../../jobs/draft.ts');
      await exit(
        await runInTerminal(
          {
            name: 'draft',
            work: (context) => draft(request, context),
            print: (report) => print((texts, style) => texts.draftText(report, style), options),
          },
          options,
        ),
      );
    });
}

export function addSaveCase(program: Command): void {
  program
    .command('save-case')
    .argument('<trace>', "a cassette, a run's trace, or an imported or recorded one")
    .summary('turn a trace into a regression case')
    .description(
      "Add a trial of a trace to a suite, with an owner and a reason and without secrets, and raise the suite's version. No other case is changed. A terminal is asked for what is missing.",
    )
    .option('--owner <name>', 'who answers for the case')
    .option('--reason <text>', 'why it is kept, and why its expectation is right')
    .option('--trial <number|case>', 'which trial, if the trace has several')
    .option('--request <text>', "the user's words, in place of the trace's")
    .option('--id <id>', "the case's id (default: from the request)")
    .option('--suite <file>', 'made if need be (default: regressions.cases.json)')
    .option('--dry-run', 'print the case and write nothing')
    .option('--config <file>', 'the configuration, in place of mcp-assay.json')
    .addOption(formatOption())
    .optionsGroup(
      "What should happen (default: what the trial's case expects, or else the calls that succeeded):",
    )
    .option('--expect <tool>', 'this call (repeatable, in order)', collect)
    .option('--asks', 'a question back, with nothing changed')
    .option('--declines', 'a refusal, with nothing changed')
    .option('--answer-contains <text>', 'also this in the answer (repeatable)', collect)
    .action(async (file: string, options: OutputOptions & Partial<SaveCaseRequest> & { config?: string }) => {
      const request = { ...options, root: process.cwd(), configFile: options.config, file };
      const { saveCase } = await import('../../jobs/save-case.ts');
      await exit(
        await runInTerminal(
          {
            name: 'save-case',
            work: (context) => saveCase(request, context),
            print: (report) => print((texts, style) => texts.savedCaseText(report, style), options),
          },
          options,
        ),
      );
    });
}
