import { InputError } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { listOf } from '../../formats/words.ts';
import type { Entry } from '../entry.ts';
import { environmentWith, readEnvFiles, type Variables } from '../launch.ts';
import type { Candidate } from './candidate.ts';
import { askInput } from './inputs.ts';
import { expand, type Scope } from './variables.ts';

/** Below this, masking a password would corrupt frames and give it away by the pattern of the gaps. */
const SHORTEST_PASSWORD = 4;

/** A candidate's entry with its inputs asked, its env file read and its variables replaced. */
export async function resolveEntry(
  { name, location, entry, declaration }: Candidate,
  root: string,
  fileEnv: Variables,
  context: JobContext,
): Promise<{ entry: Entry; secrets: string[] }> {
  if (!declaration) return { entry, secrets: [] };
  const inputs = new Map<string, string>();
  const scope: Scope = { root, syntax: declaration.syntax, env: environmentWith(fileEnv), inputs };
  const { gaps } = expand(entry, scope);
  const [editorOnly] = gaps.editorOnly;
  if (editorOnly) {
    throw new InputError(
      `${location.file}:${location.line}:${location.column}: "${name}" uses \${${editorOnly}}, ` +
        'which only the editor can resolve. Write the value or ${env:NAME} in its place.',
    );
  }

  const secrets: string[] = [];
  const source = { root, file: location.file, inputs: declaration.inputs };
  for (const id of gaps.inputs) {
    const { value, isPassword } = await askInput(id, source, scope.env, context.host);
    inputs.set(id, value);
    if (!isPassword || value.length < SHORTEST_PASSWORD) continue;
    // At once, since a later error may name a path or folder that holds it.
    context.keepSecret(value);
    secrets.push(value);
  }

  const { envFile } = expand({ envFile: entry.envFile }, scope).entry;
  const ownFileEnv = await readEnvFiles(root, envFile ? [envFile] : []);
  const resolved = expand(entry, { ...scope, env: environmentWith(ownFileEnv, fileEnv) });
  const unset = [...resolved.gaps.unset];
  if (unset.length > 0) {
    const text = `"${name}" uses ${listOf(unset)}, which ${unset.length === 1 ? 'is' : 'are'} not set.`;
    context.emit({ type: 'note', text });
  }
  return { entry: { ...resolved.entry, env: { ...ownFileEnv, ...resolved.entry.env } }, secrets };
}
