#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { EXIT } from '../formats/errors.ts';
import { failure } from '../jobs/run-job.ts';
import { addBaseline } from './commands/baseline.ts';
import { addCheck } from './commands/check.ts';
import { addClaim } from './commands/claim.ts';
import { addCorpus } from './commands/corpus.ts';
import { addDiff } from './commands/diff.ts';
import { addDraft, addReview, addSaveCase } from './commands/drafting.ts';
import { addExplain } from './commands/explain.ts';
import { addGate } from './commands/gate.ts';
import { addImport } from './commands/import.ts';
import { addInit } from './commands/init.ts';
import { addLint } from './commands/lint.ts';
import { addLsp } from './commands/lsp.ts';
import { addMerge } from './commands/merge.ts';
import { addProbe } from './commands/probe.ts';
import { addPublish } from './commands/publish.ts';
import { addRecord } from './commands/record.ts';
import { addReport } from './commands/report.ts';
import { addRun } from './commands/run.ts';
import { addSnapshot } from './commands/snapshot.ts';
import { addApply, addImprove, addTry } from './commands/try.ts';
import { addVerify } from './commands/verify.ts';
import { ownArguments } from './options.ts';
import { exit, printError } from './output.ts';

const program = new Command(manifest.name)
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride()
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText(
    'after',
    `
Start with "mcp-assay check" in your server's folder, or "mcp-assay check -- node server.js".

Exit status: 0 passed; 1 an error finding or a failed gate; 2 bad usage or input;
3 the server could not be reached, so a retry may help.`,
  );
const GROUPS = {
  'Check a server:': [addCheck, addLint, addProbe, addInit, addSnapshot, addExplain],
  'Run models:': [addRun, addDraft, addSaveCase, addClaim, addTry, addImprove, addApply, addReview],
  'Learn from real use:': [addRecord, addImport],
  'Gate in CI:': [addBaseline, addDiff, addGate, addVerify, addMerge, addCorpus],
  'Share and integrate:': [addReport, addPublish, addLsp],
};
for (const [heading, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const addCommand of commands) addCommand(program);
}
program.helpCommand(true);

try {
  await program.parseAsync(ownArguments, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) await exit(error.exitCode === 0 ? EXIT.passed : EXIT.badInput);
  const { exitCode, error: message = '' } = failure(error);
  printError(message);
  await exit(exitCode);
}
