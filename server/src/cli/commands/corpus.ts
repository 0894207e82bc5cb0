import { Option, type Command } from 'commander';
import type { Corpus, Verification } from '../../formats/corpus.ts';
import type { SurveyOptions } from '../../jobs/corpus/survey.ts';
import { formatOption, wholeNumber, type OutputOptions } from '../options.ts';
import { exit, printAside, printError, printJson, printText } from '../output.ts';
import { runInTerminal } from '../run.ts';

const FOLDERS = { corpus: 'corpus', evidence: 'evidence' };

type Options<Folder extends string> = OutputOptions & SurveyOptions & Record<Folder, string>;

const renderers = () => import('../../report/corpus.ts');
const corpusOption = (): Option =>
  new Option('--corpus <folder>', 'what "collect" wrote').default(FOLDERS.corpus);

export function addCorpus(program: Command): void {
  const corpus = program
    .command('corpus')
    .summary('probe a list of servers, and keep evidence that others can check')
    .description('Probe a list of servers, replay the collection later, and check both offline.');
  const subcommand = (name: string): Command =>
    corpus.command(name).argument('<targets>', 'the list of servers').addOption(formatOption());
  const probing = (name: string, out: string): Command =>
    subcommand(name)
      .option('--out <folder>', 'a new folder, or an earlier result to replace', out)
      .option('--concurrency <n>', 'servers at a time (default: up to 4)', wholeNumber(1, 64))
      .option('--allow-remote-http', 'probe URLs that are not on this machine')
      .option('--verbose', "print each frame and the servers' stderr as they come");

  probing('collect', FOLDERS.corpus)
    .description('probe each target, with a temporary home and only its declared variables')
    .action(async (targets: string, options: Options<'out'>) => {
      const { collectCorpus } = await import('../../jobs/corpus.ts');
      const exitCode = await runInTerminal<Corpus>(
        {
          name: 'corpus',
          work: (context) => collectCorpus({ ...options, root: process.cwd(), targets }, context),
          print: async (report) => printText((await renderers()).corpusText(report)),
        },
        options,
      );
      await exit(exitCode);
    });

  probing('replay', FOLDERS.evidence)
    .description('probe them again, compare with the corpus, and keep the evidence')
    .addOption(corpusOption())
    .action(async (targets: string, options: Options<'out' | 'corpus'>) => {
      const { replayCorpus } = await import('../../jobs/corpus.ts');
      const exitCode = await runInTerminal<Verification>(
        {
          name: 'corpus',
          work: (context) => replayCorpus({ ...options, root: process.cwd(), targets }, context),
          print: async (report) => printText((await renderers()).verificationText(report)),
        },
        options,
      );
      await exit(exitCode);
    });

  subcommand('check')
    .description('check a corpus and its replay offline; prints only counts and verdicts')
    .addOption(corpusOption())
    .option('--evidence <folder>', 'what "replay" wrote', FOLDERS.evidence)
    .option('--verbose', 'name the file at fault, on stderr')
    .action(async (targets: string, options: Options<'corpus' | 'evidence'>) => {
      const { checkEvidence } = await import('../../jobs/corpus/check.ts');
      const { exitCode, report, detail } = await checkEvidence({ ...options, root: process.cwd(), targets });
      if (options.format === 'json') printJson(report);
      else printText((await renderers()).corpusCheckText(report));
      if (detail !== undefined && options.verbose) printError(detail);
      else if (detail !== undefined) printAside('Add --verbose to see which file is at fault.');
      await exit(exitCode);
    });
}
