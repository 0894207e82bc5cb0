import { createHash } from 'node:crypto';
import { InputError } from '../formats/errors.ts';
import { listOf } from '../formats/words.ts';
import { expandPaths, filesNamed } from '../workspace/find-files.ts';
import { isOn, lines, list, text, words } from './inputs.ts';

const DIFF_GATES = ['breaking', 'regression', 'change', 'removal'];
const PROBE_GATES = ['min-readiness', 'min-area', 'against'];
const RUN_INPUTS = ['mode', 'models', 'repeat', 'max-cost', 'preset', 'shard'];

export interface Task {
  /** Its report is NAME.json. */
  name: 'probe' | 'baseline' | 'lint' | 'diff' | 'run' | 'gate';
  args: string[];
  /** The task whose report it reads. */
  reads?: Task['name'];
}

export interface Plan {
  /** The user's name for the server. */
  label?: string;
  /** Tells this server's comment and artifact from another's. */
  key: string;
  artifact?: string;
  tasks: Task[];
}

const given = (name: string): boolean => text(name) !== '';
// With "=", a value that begins with a hyphen is still a value.
const each = (flag: string, values: string[]): string[] => values.map((value) => `--${flag}=${value}`);
const option = (name: string): string[] => each(name, given(name) ? [text(name)] : []);
const toggle = (name: string): string[] => (isOn(name) ? [`--${name}`] : []);
const asPath = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

/** An input that would do nothing is refused, since its author believes that it gates. */
function refuseIdle(names: string[], cause: string): void {
  const idle = names.find((name) => given(name) && text(name).toLowerCase() !== 'false');
  if (idle) throw new InputError(`The input "${idle}" ${cause}.`);
}

function validate(): void {
  if (['command', 'url', 'server'].filter(given).length > 1)
    throw new InputError('Choose the server with only one of the inputs "command", "url" and "server".');
  if (/\.json$/i.test(text('baseline')))
    throw new InputError('The input "baseline" is true or false. Give a saved report as "against".');
  for (const name of ['comment', 'sarif']) isOn(name);
  const stranger = list('fail-on').find((gate) => !DIFF_GATES.includes(gate));
  if (stranger) throw new InputError(`The input "fail-on" takes ${listOf(DIFF_GATES)}, not "${stranger}".`);
  if (!given('against')) refuseIdle(['fail-on', 'max-readiness-drop'], 'needs "against"');
  if (!given('cases')) refuseIdle(RUN_INPUTS, 'needs "cases"');
  if (given('merge')) refuseIdle(['cases'], 'does not go with "merge", which takes the place of a run');
  else if (!given('cases')) refuseIdle(['gate'], 'needs "cases" or "merge"');
  if (given('shard'))
    refuseIdle(
      [...PROBE_GATES, 'manifest', 'baseline', 'gate', 'comment', 'sarif'],
      'belongs in the job that merges the shards',
    );
  if (!isOn('probe')) refuseIdle([...PROBE_GATES, 'manifest'], 'needs the probes, which "probe" turns off');
  if (isOn('baseline')) refuseIdle(['manifest'], 'does not go with "baseline", which names its own');
}

/** No shell expands these. One that finds nothing is left for `merge` to refuse, so that the failure is published. */
function shardReports(root: string): Promise<string[]> {
  const search = { find: (folder: string) => filesNamed(['run.json'], folder), what: 'run.json' };
  return expandPaths(root, lines('merge'), search).catch(() => lines('merge').map(asPath));
}

async function tasksOf(root: string, reportOf: (name: Task['name']) => string): Promise<Task[]> {
  const command = words('command');
  const server = [
    ...['url', 'server', 'config'].flatMap(option),
    ...each('env-file', lines('env-file')),
    ...each('header', lines('headers')),
    ...(command.length > 0 ? ['--', ...command] : []),
  ];
  const calling = [...toggle('allow-mutation'), ...toggle('allow-remote-http'), ...server];
  const latency = toggle('exclude-latency');
  const hasBaseline = isOn('baseline');
  const probes = isOn('probe') && !given('shard');
  const gates = given('fail-on') ? list('fail-on') : ['breaking'];
  const tasks: (Task | false)[] = [
    hasBaseline && { name: 'baseline', args: ['baseline', 'diff', ...calling] },
    // A baseline probes by itself.
    probes &&
      (!hasBaseline || PROBE_GATES.some(given)) && {
        name: 'probe',
        args: [
          'probe',
          ...['manifest', 'min-readiness'].flatMap(option),
          ...each('min-area', list('min-area')),
          ...latency,
          ...calling,
        ],
      },
    // For the patches, which a probe report leaves out.
    probes && { name: 'lint', args: ['lint', ...server] },
    given('against') && {
      name: 'diff',
      reads: 'probe',
      args: [
        'diff',
        asPath(text('against')),
        reportOf('probe'),
        ...gates.map((gate) => `--fail-on-${gate}`),
        ...option('max-readiness-drop'),
        ...latency,
      ],
    },
    given('cases') && {
      name: 'run',
      args: ['run', ...lines('cases').map(asPath), ...RUN_INPUTS.flatMap(option), ...calling],
    },
    given('merge') && { name: 'run', args: ['merge', ...(await shardReports(root))] },
    given('gate') && { name: 'gate', reads: 'run', args: ['gate', reportOf('run'), ...words('gate')] },
  ];
  return tasks.filter((task) => task !== false);
}

function keyOf(label: string | undefined): string {
  if (
    label !== undefined &&
    /^[A-Za-z0-9]([._-]?[A-Za-z0-9]){0,40}$/.test(label) &&
    (given('name') || !given('working-directory'))
  )
    return label;
  const identity = given('name') ? [label] : ['working-directory', 'server', 'command', 'url'].map(text);
  if (identity.join('') === '') return 'server';
  return `server-${createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 8)}`;
}

/** The commands that the inputs ask for, in order. */
export async function planOf(root: string, reportOf: (name: Task['name']) => string): Promise<Plan> {
  validate();
  const tasks = await tasksOf(root, reportOf);
  if (tasks.length === 0)
    throw new InputError(
      'With "probe" off there is nothing to measure. Give "cases", "merge" or "baseline".',
    );
  const label = text('name') || text('server') || undefined;
  const key = keyOf(label);
  const shard = given('shard') ? `-shard-${text('shard').replace(/\D+/g, '-of-')}` : '';
  return { label, key, tasks, artifact: isOn('artifact') || shard ? `mcp-assay-${key}${shard}` : undefined };
}
