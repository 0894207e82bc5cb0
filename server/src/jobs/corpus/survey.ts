import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { observationOf, statusOf, type Probed } from '../../compare/corpus.ts';
import type { CorpusTarget } from '../../formats/corpus.ts';
import { InputError, messageOf } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { documentText } from '../../formats/json.ts';
import { CONFIG_FILE } from '../../formats/names.ts';
import { listOf } from '../../formats/words.ts';
import { startFailed } from '../../probe/rules/start-failed.ts';
import { shareable } from '../../probe/shareable.ts';
import { writeText } from '../../workspace/write.ts';
import { probe } from '../probe.ts';
import { guardRemoteUrl } from '../vouch.ts';
import { type TargetsFile } from './bundle.ts';
import { corpusTarget, missingVariables, temporaryFolder } from './launch.ts';

/** The first answer waits for the download. */
const PACKAGE_START_S = 120;
const MOST_AT_ONCE = 4;

export interface SurveyOptions {
  concurrency?: number;
  allowRemoteHttp?: boolean;
}

type Outcome = Probed & { cause?: string };

/** Probes each target apart from the others and from this machine's settings. */
export async function survey(
  list: TargetsFile,
  options: SurveyOptions,
  context: JobContext,
): Promise<Probed[]> {
  const { targets, folder } = list;
  await guardUrls(list, options, context);
  const limit = pLimit(options.concurrency ?? Math.min(MOST_AT_ONCE, availableParallelism()));
  const quiet: JobContext = {
    ...context,
    emit: (event) => (event.type === 'step' ? 0 : context.emit(event)),
  };
  let done = 0;
  context.emit({ type: 'step', text: 'Probing the servers' });
  // All are waited for, so that no process or folder is left when one of them throws.
  const settled = await Promise.allSettled(
    targets.map((declared) =>
      limit(async () => {
        context.signal.throwIfAborted();
        const outcome = await probeTarget(declared, folder, quiet);
        context.signal.throwIfAborted();
        const said = [statusOf(observationOf(outcome)), outcome.cause ?? []].flat().join('. ');
        context.emit({ type: 'note', text: `${++done}/${targets.length} ${declared.name}: ${said}` });
        return outcome;
      }),
    ),
  );
  return settled.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

async function guardUrls(list: TargetsFile, options: SurveyOptions, { host }: JobContext): Promise<void> {
  for (const declared of list.targets) {
    if (declared.url === undefined || missingVariables(declared).length > 0) continue;
    try {
      const target = corpusTarget(declared, { home: list.folder, targetsDir: list.folder });
      await guardRemoteUrl(target, options.allowRemoteHttp, host);
    } catch (error) {
      throw new InputError(`${list.file}, target "${declared.name}": ${messageOf(error)}`);
    }
  }
}

async function probeTarget(
  declared: CorpusTarget,
  targetsDir: string,
  context: JobContext,
): Promise<Outcome> {
  const { name, probes = {}, start_timeout = declared.package && PACKAGE_START_S } = declared;
  const missing = missingVariables(declared);
  if (missing.length > 0) return { name, absence: 'missing-variable', cause: `Not set: ${listOf(missing)}.` };

  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'mcp-assay-corpus-')));
  // An empty workspace, so that no configuration, baseline or manifest of the user's bears on the result.
  const [home, root] = [join(scratch, 'home'), join(scratch, 'workspace')];
  try {
    await mkdir(temporaryFolder(home), { recursive: true });
    await writeText(join(root, CONFIG_FILE), JSON.stringify({ probes: { [name]: probes } }), {
      fsync: false,
    });
    const { report: full } = await probe(
      {
        root,
        configFile: CONFIG_FILE,
        server: { resolved: corpusTarget(declared, { home, targetsDir }) },
        startTimeoutMs: start_timeout && start_timeout * 1000,
        allowRemoteHttp: true,
      },
      context,
    );
    const report = context.redact(shareable(full!));
    const cause = full!.findings.find(({ rule }) => rule === startFailed.id)?.message;
    return { name, report, text: documentText(report), cause };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { name, absence: 'refused', cause: error.message };
  } finally {
    // A server may leave what cannot be removed, such as Go's read-only cache.
    await rm(scratch, { recursive: true, force: true }).catch(() =>
      context.emit({ type: 'note', text: `${scratch} could not be removed.` }),
    );
  }
}
