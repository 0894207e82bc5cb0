// Scores the lint rules on a labelled corpus: tsx scripts/score-lint.ts CORPUS_FOLDER
// The folder holds NAME.tools.json files and a labels.json, as docs/lint-accuracy.md describes.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Catalog } from '../server/src/formats/catalog.ts';
import type { Finding } from '../server/src/formats/finding.ts';
import { SEVERITIES } from '../server/src/formats/names.ts';
import { lintCatalog } from '../server/src/lint/engine.ts';
import { CATALOG_RULES } from '../server/src/lint/rules/index.ts';

const Label = z.object({ catalog: z.string(), tool: z.string(), pointer: z.string(), kind: z.string() });
type Label = z.infer<typeof Label>;
const Labels = z.object({ defects: z.array(Label), lookalikes: z.array(Label) });

/** The rules that are about each kind of label. A finding of any other rule does not count. */
const RULES_FOR: Record<string, string[]> = {
  'missing-type-object': ['root-not-object'],
  'array-without-items': ['array-without-items'],
  'untyped-parameter': ['untyped-parameter'],
  'invalid-schema': CATALOG_RULES.filter(({ group }) => group === 'valid').map(({ id }) => id),
  'description-names-absent-tool': ['unknown-tool-mention'],
  'description-names-absent-parameter': ['unknown-parameter-mention'],
  'write-marked-read-only': ['write-marked-read-only', 'read-only-and-destructive'],
  'read-marked-as-write': ['read-marked-as-write'],
  'overwrite-marked-non-destructive': ['destructive-marked-additive'],
  'wrong-parameter-description': ['copied-parameter-description', 'generator-leftover'],
  'required-with-default': ['required-with-default'],
  'near-identical-descriptions': ['copied-tool-description', 'confusable-siblings'],
  'description-misstates-tool': ['description-misstates-tool'],
  'unused-definitions': ['unused-definitions'],
  'hazardous-default': ['hazardous-default'],
  'needed-parameter-not-required': ['needed-parameter-not-required'],
  'default-contradicts-description': ['default-mismatch'],
  'enum-contradicts-description': ['choices-mismatch'],
  'required-contradicts-description': ['requirement-mismatch'],
};
const SUFFIX = '.tools.json';

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: tsx scripts/score-lint.ts CORPUS_FOLDER');
  process.exit(2);
}
const read = (file: string): unknown => JSON.parse(readFileSync(join(folder, file), 'utf8'));

const { defects, lookalikes } = Labels.parse(read('labels.json'));
const findings = new Map(
  readdirSync(folder)
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => [file.slice(0, -SUFFIX.length), lintCatalog(Catalog.parse(read(file)))]),
);

/** The errors and warnings at or below a label's pointer. */
function findingsAt({ catalog, pointer }: Label): Finding[] {
  return (findings.get(catalog) ?? []).filter(
    (finding) => finding.severity !== 'info' && `${finding.pointer}/`.startsWith(`${pointer}/`),
  );
}

const isFlagged = (label: Label): boolean =>
  findingsAt(label).some(({ rule }) => RULES_FOR[label.kind]?.includes(rule));

function printShare(title: string, part: Label[], whole: Label[]): void {
  console.log(
    `${title}: ${part.length} of ${whole.length} (${Math.round((100 * part.length) / whole.length)}%)`,
  );
}

function printLabels(mark: string, labels: Label[]): void {
  for (const label of labels) {
    const rules = [...new Set(findingsAt(label).map(({ rule }) => rule))].join(', ');
    console.log(
      `  ${mark} ${label.kind}: ${label.catalog} ${label.tool} ${label.pointer} ${rules && `(${rules})`}`,
    );
  }
}

printShare('Defects found', defects.filter(isFlagged), defects);
printLabels(
  'missed',
  defects.filter((label) => !isFlagged(label)),
);
printShare('Look-alikes flagged by a rule of their kind', lookalikes.filter(isFlagged), lookalikes);
const touched = lookalikes.filter((label) => findingsAt(label).length > 0);
printShare('Look-alikes flagged by any rule', touched, lookalikes);
printLabels('flagged', touched);

const all = [...findings.values()].flat();
console.log(`\n${'rule'.padEnd(36)}${SEVERITIES.map((severity) => severity.padStart(8)).join('')}`);
for (const { id } of CATALOG_RULES) {
  const counts = SEVERITIES.map(
    (severity) => all.filter((each) => each.rule === id && each.severity === severity).length,
  );
  if (counts.some(Boolean))
    console.log(id.padEnd(36) + counts.map((each) => String(each).padStart(8)).join(''));
}
