import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../../formats/errors.ts';
import type { JobContext, RunRequest } from '../../formats/job.ts';
import { documentText } from '../../formats/json.ts';
import { CASE_FILES, CONFIG_FILE } from '../../formats/names.ts';
import type { RunReport } from '../../formats/run-report.ts';
import { isNamed } from '../../workspace/find-files.ts';
import { makeLocalPart, makeRoom, timeStamp } from '../../workspace/local-folder.ts';
import { RUN_NAME } from '../../workspace/past-runs.ts';
import { writeText, writeTextAtExit } from '../../workspace/write.ts';
import { formatOfFile, refuseOtherThanReport, render } from '../render.ts';

const KEPT_RUNS = 100;

type Inputs = Pick<RunRequest, 'root' | 'files' | 'toolsFile' | 'configFile'>;

export async function outPathOf(
  { root, files, toolsFile, configFile = CONFIG_FILE }: Inputs,
  name: string,
): Promise<string> {
  const file = resolve(root, name);
  // As in `run --out suite.cases.json`, where the report's own name was forgotten.
  const isInput = [...files, configFile, toolsFile ?? []]
    .flat()
    .some((input) => resolve(root, input) === file);
  if (isInput || isNamed(name, CASE_FILES))
    throw new InputError(`--out would replace ${name}, which a run reads. Give the report another name.`);
  await refuseOtherThanReport(root, name);
  return file;
}

/** The file of `--out`. It never holds an earlier run's result, nor says "running" once we have gone. */
export class OutFile {
  private file = '';
  private onExit?: () => void;

  constructor(
    private readonly request: Inputs,
    private readonly name: string,
  ) {}

  async begin(placeholder: RunReport): Promise<void> {
    this.file = await outPathOf(this.request, this.name);
    await writeText(this.file, await this.textOf(placeholder));
    const cutShort = await this.textOf({
      ...placeholder,
      status: 'failed',
      message: 'The run was stopped at once.',
    });
    this.onExit = () => writeTextAtExit(this.file, cutShort);
    process.once('exit', this.onExit);
  }

  async end(report: RunReport): Promise<void> {
    await writeText(this.file, await this.textOf(report)).finally(() => process.off('exit', this.onExit!));
  }

  private textOf(report: RunReport): Promise<string> {
    return render([report], formatOfFile(this.file), { root: this.request.root });
  }
}

/** In the local folder, which keeps the newest. A folder that cannot be written does not cost the result. */
export async function keepRun(root: string, report: RunReport, context: JobContext): Promise<void> {
  try {
    const folder = makeLocalPart(root, 'runs');
    makeRoom(folder, RUN_NAME, KEPT_RUNS);
    const name = `${timeStamp()}-${process.pid}.run.json`;
    await writeText(join(folder, name), documentText(report), { fsync: false });
  } catch (error) {
    context.emit({ type: 'note', text: `The report was not kept. ${messageOf(error)}` });
  }
}
