import type { Command } from 'commander';
import { InputError } from '../../formats/errors.ts';
import { FORMATS } from '../../formats/names.ts';
import { formatOption, type OutputOptions } from '../options.ts';
import { printJson, printText } from '../output.ts';

export function addExplain(program: Command): void {
  program
    .command('explain')
    .description('say why a rule exists and what to change, or list the rules')
    .argument('[RULE]', "a rule's id or AX code")
    .addOption(formatOption())
    .action(explain);
}

async function explain(name: string | undefined, { format }: OutputOptions): Promise<void> {
  const [{ ALL_RULES }, { rulePage }, { didYouMean }] = await Promise.all([
    import('../../jobs/rules.ts'),
    import('../../report/rule-page.ts'),
    import('../../formats/suggest.ts'),
  ]);
  const rule = ALL_RULES.find(({ id, code }) => id === name || code === name?.toUpperCase());
  if (name !== undefined && !rule) {
    const hint =
      didYouMean(
        name,
        ALL_RULES.map(({ id }) => id),
      ) || ' "mcp-assay explain" lists them.';
    throw new InputError(`There is no rule "${name}".${hint}`);
  }
  if (format === 'json') return printJson({ format: FORMATS.rules, rules: rule ? [rule] : ALL_RULES });
  if (rule) return printText(rulePage(rule));
  const width = Math.max(...ALL_RULES.map(({ id }) => id.length));
  printText(
    ALL_RULES.map(
      ({ id, code, severity, summary }) =>
        `${code}  ${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}\n`,
    ).join(''),
  );
}
