import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogKind } from '../../server/src/jobs/file-kinds/catalog.ts';
import { fixUntilSettled, safePatch } from '../../server/src/jobs/fix.ts';
import { CATALOG_RULES } from '../../server/src/lint/rules/index.ts';
import { JsoncFile } from '../../server/src/locate/jsonc.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { applyEdits, applyOperations, layouts, commentsOf, write } from './support.ts';

const config = {};
const open = () => catalogKind.open({ root: '', config });
const lint = (text) => open()(new Lines('tools.json', text));
const asCatalog = (example) => (Array.isArray(example?.tools) ? example : { tools: [example] });
const examplesOf = (rule) => rule.examples.bad.map(asCatalog);

/** The bad examples of several rules in one catalog, so that their patches meet. */
const mixtures = fc
  .uniqueArray(
    fc.constantFrom(...CATALOG_RULES.flatMap(examplesOf).filter(({ tools }) => tools.length < 10)),
    { minLength: 1, maxLength: 4 },
  )
  .map((catalogs) => ({ ...Object.assign({}, ...catalogs), tools: catalogs.flatMap(({ tools }) => tools) }));

/** Rules with more findings after than before. Counted, as a patch may move or rename what it mends. */
function added(before, after) {
  const tally = (findings, rule) => findings.filter((finding) => finding.rule === rule).length;
  return [...new Set(after.map(({ rule }) => rule))].filter(
    (rule) => tally(after, rule) > tally(before, rule),
  );
}

function checkEachPatch(catalog, layout) {
  const written = write(catalog, layout);
  const linted = lint(written);
  for (const finding of linted.findings.slice(0, 12)) {
    for (const { title, operations, cursor, edits } of linted.withEdits(finding).patches ?? []) {
      const label = `${finding.rule}: ${title} at ${finding.pointer}`;
      const after = applyEdits(new Lines('tools.json', written), edits);
      expect(new JsoncFile('', after).strictValue(), label).toEqual(applyOperations(catalog, operations));
      expect(commentsOf(after), label).toEqual(commentsOf(written));
      expect(
        edits.filter((edit) => edit.cursor !== undefined),
        label,
      ).toHaveLength(cursor ? 1 : 0);
      const { findings } = lint(after);
      // With a cursor, the finding stays until the author has written the words.
      if (!cursor) expect(findings, label).not.toContainEqual({ ...finding, location: expect.anything() });
      expect(added(linted.findings, findings), label).toEqual([]);
    }
  }
}

test.each(CATALOG_RULES.map((rule) => [rule.id, rule]))(
  'the patches of %s give their value, keep comments, mend their finding and add none',
  (_, rule) => {
    expect(examplesOf(rule)).not.toEqual([]);
    fc.assert(
      fc.property(layouts, (layout) =>
        examplesOf(rule).forEach((catalog) => checkEachPatch(catalog, layout)),
      ),
      { numRuns: 3, endOnFailure: true },
    );
  },
);

test('safe patches of many rules together settle, keep the file sound and add no finding', async () => {
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(mixtures, layouts, async (catalog, layout) => {
      const lines = new Lines('tools.json', write(catalog, layout));
      const linted = lint(lines.text);
      const result = await fixUntilSettled({ lines, linted, lint: open(), config }, safePatch);
      expect(result.linted.findings.filter(safePatch)).toEqual([]);
      expect(added(linted.findings, result.linted.findings)).toEqual([]);
      applied += result.fixed;
    }),
    { numRuns: 200 },
  );
  expect(applied).toBeGreaterThan(0);
});
