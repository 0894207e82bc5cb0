// As much of a GitHub runner as a composite action needs. The steps come from the action's own file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { parse } from 'yaml';
import { projectRoot, workspace } from '../support/cli.ts';
import { REPOSITORY, TOKEN } from './github.ts';

/** The project as a checkout has it: nothing built and nothing installed. */
export function cleanCopy(to) {
  const ignore = [
    '.git',
    '**/{node_modules,dist,.mcp-assay,.vscode-test,.venv}',
    '*.{vsix,tgz}',
    '{test,docs}',
  ];
  for (const file of globSync('**', { cwd: projectRoot, dot: true, ignore })) {
    mkdirSync(dirname(join(to, file)), { recursive: true });
    cpSync(join(projectRoot, file), join(to, file));
  }
  return to;
}

/** Entry by entry, so that an install in the copy cannot reach the project's own packages. */
export function lendPackages(to) {
  mkdirSync(join(to, 'node_modules'));
  for (const name of readdirSync(join(projectRoot, 'node_modules')))
    symlinkSync(join(projectRoot, 'node_modules', name), join(to, 'node_modules', name));
}

function evaluate(expression, context) {
  const alternatives = expression.split('||');
  if (alternatives.length > 1) return alternatives.some((each) => evaluate(each, context));
  const [, path, operator, literal] = /^\s*([\w.-]+)(?: ([=!]=) '(.*)')?\s*$/.exec(expression);
  const value = path.split('.').reduce((part, key) => part?.[key], context) ?? '';
  return operator ? (value.toLowerCase() === literal) === (operator === '==') : value;
}

const outputsIn = (file) =>
  Object.fromEntries(
    [...readFileSync(file, 'utf8').matchAll(/^(.+)<<(.+)\n([^]*?)\n\2$/gm)].map(([, name, , value]) => [
      name,
      value,
    ]),
  );

const PULL_REQUEST = { pull_request: { number: 7 } };

/** Runs the steps, or `only` some. An uploaded artifact's folder is returned under its name. */
export async function runAction(
  path,
  cwd,
  given,
  { api, event = PULL_REQUEST, env = {}, only = () => true, onStep } = {},
) {
  const action = parse(readFileSync(join(path, 'action.yml'), 'utf8'));
  const temporary = workspace({ 'event.json': event });
  const context = { github: { action_path: path, token: TOKEN }, inputs: {}, steps: {} };
  const expand = (text) => String(text).replace(/\$\{\{(.*?)\}\}/g, (_, inner) => evaluate(inner, context));
  const expandAll = (record = {}) =>
    Object.fromEntries(Object.entries(record).map(([key, text]) => [key, expand(text)]));
  for (const name of Object.keys(given))
    if (!action.inputs[name]) throw new Error(`No input is called ${name}.`);
  for (const [name, input] of Object.entries(action.inputs))
    context.inputs[name] = name in given ? String(given[name]) : expand(input.default ?? '');

  const result = { status: 0, log: '', summary: '', artifacts: {} };
  for (const step of action.runs.steps.filter(({ id }) => only(id))) {
    if (result.status !== 0 || (step.if && !evaluate(step.if, context))) continue;
    if (step.uses) {
      const { name, path: kept } = expandAll(step.with);
      if (!step.uses.startsWith('actions/upload-artifact@') || !existsSync(kept))
        throw new Error(`Cannot run ${step.uses}.`);
      result.artifacts[name] = kept;
      continue;
    }
    const own = mkdtempSync(join(temporary, 'step-'));
    const [script, output, summary] = ['script', 'output', 'summary'].map((name) => join(own, name));
    for (const file of [script, output, summary])
      writeFileSync(file, file === script ? expand(step.run) : '');
    const child = spawn(step.shell, ['--noprofile', '--norc', '-eo', 'pipefail', script], {
      cwd: resolve(cwd, expand(step['working-directory'] ?? '.')),
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {
        PATH: process.env.PATH,
        HOME: temporary,
        CI: 'true',
        RUNNER_TEMP: temporary,
        GITHUB_ACTION_PATH: path,
        GITHUB_API_URL: api?.url,
        GITHUB_SERVER_URL: api?.url,
        GITHUB_REPOSITORY: REPOSITORY,
        GITHUB_RUN_ID: '41',
        GITHUB_SHA: 'c0ffee'.padEnd(40, '0'),
        GITHUB_REF: 'refs/pull/7/merge',
        GITHUB_EVENT_PATH: join(temporary, 'event.json'),
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summary,
        ...env,
        ...expandAll(step.env),
      },
    });
    onStep?.(step.id, child);
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => (result.log += text));
    [result.status] = await once(child, 'close');
    context.steps[step.id] = { outputs: outputsIn(output) };
    result.summary += readFileSync(summary, 'utf8');
  }
  const outputs = Object.entries(action.outputs).map(([name, { value }]) => [name, expand(value)]);
  return { ...result, outputs: Object.fromEntries(outputs) };
}
