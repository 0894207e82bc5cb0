import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { parametersOf, type Parameter } from '../../text/parameters.ts';
import { isSelector } from '../../text/write-evidence.ts';
import { verbOfName, verbsOf } from '../../text/verbs.ts';

const DRASTIC_NAME =
  /^(?:force|overwrite|replace existing|permanent(?:ly)?|purge|hard delete|cascade|confirm(?:ed)?|skip (?:confirm\w*|backup|trash))(?: |$)/;
const REMOVAL_NAME =
  /^(?:is |in )?(?:archived?|deleted?|trash(?:ed)?)$|^(?:delete|drop|destroy|wipe|truncate) /;
const TRUE_DESTROYS =
  /^(?:(?:(?:set (?:this )?to|if|when) true,?|whether) )?(?:to |will |it |also |permanently ){0,3}(?:delete|overwrite|erase|destroy|purge|wipe|archive)s?\b/i;
const HARMLESS =
  /\b(?:refresh|reload|cache|temp|temporary|fetch|download|whitespace|duplicates?|empty|null)\b/i;

function isHazard(parameter: Parameter, toolDestroys: boolean): boolean {
  const { default: value } = parameter.node.schema;
  if (typeof value === 'string') return isSelector(parameter.name) && verbOfName(value)?.effect === 'destroy';
  if (value !== true) return false;
  const name = parameter.words.join(' ');
  if (HARMLESS.test(name)) return false;
  if (DRASTIC_NAME.test(name)) return true;
  return !toolDestroys && (REMOVAL_NAME.test(name) || TRUE_DESTROYS.test(parameter.text));
}

const update = (schema: { default?: boolean }): ReturnType<typeof example> =>
  example('update_page', 'Change a page.', { deleted: { type: 'boolean', ...schema } });

export const hazardousDefault: Rule = {
  id: 'hazardous-default',
  code: 'AX3010',
  group: 'safe',
  severity: 'warning',
  summary: 'Leaving a parameter out deletes, overwrites or skips a safeguard.',
  rationale:
    'Models leave optional parameters out, and some clients fill in declared defaults. A call that was meant to do something mild then does the drastic thing. Tools that only read are left alone.',
  citations: [],
  remedy: 'Make the harmless choice the default, or require the parameter.',
  examples: { bad: [update({ default: true })], good: [update({})] },
  checkTool({ tool, report }) {
    const { named } = verbsOf(tool);
    if (tool.annotations.readOnlyHint === true || named?.effect === 'read') return;
    for (const parameter of parametersOf(tool)) {
      if (!isHazard(parameter, named?.effect === 'destroy' || named?.word === 'archive')) continue;
      const path = [...parameter.node.path, 'default'];
      report({
        path,
        message: `"${parameter.name}" defaults to ${JSON.stringify(parameter.node.schema.default)}, so a call that leaves it out takes the drastic course.`,
        fixes: [{ title: 'Remove the default', safety: 'review', changes: [{ op: 'remove', path }] }],
      });
    }
  },
};
