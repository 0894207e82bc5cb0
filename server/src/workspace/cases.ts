import type { Case, Suite } from '../formats/case.ts';
import { faultsError } from '../formats/errors.ts';
import type { Location } from '../formats/finding.ts';
import { member, toPath, type Path } from '../formats/json.ts';
import { CASE_FILES } from '../formats/names.ts';
import { checkRecord } from '../lint/records/check.ts';
import { CaseIds } from '../lint/rules/files/duplicate-id.ts';
import { ignoredField } from '../lint/rules/files/ignored-field.ts';
import { invalidField } from '../lint/rules/files/invalid-field.ts';
import { casesIn, layoutOfCases, RecordText, type Piece } from '../locate/json/record-text.ts';
import { Lines } from '../locate/lines.ts';
import { readText, workspacePath } from './files.ts';
import { expandPaths, filesNamed } from './find-files.ts';

export interface LoadedCase {
  /** As it is written, with the user's own fields. */
  case: Case;
  /** Only from a file that names them. */
  suite?: Suite['suite'];
  version?: Suite['version'];
  /** As findings give it. */
  file: string;
  /** It is in no file, and expects nothing on purpose, so the rules for cases do not hold it. */
  isAdHoc?: boolean;
  /** The place of something in the case, or of the nearest parent that is there. */
  locate(path: Path, anchor?: 'key'): Location;
}

type Fault = { message: string; location: Location };

/**
 * The cases in these files, folders and globs or, with none, in the workspace; perhaps none at all.
 * Faulty files and repeated ids are one input error, with a line for each place.
 */
export async function loadCases(root: string, files: readonly string[]): Promise<LoadedCase[]> {
  const find = (folder: string): Promise<string[]> => filesNamed(CASE_FILES, folder);
  const what = `cases (${CASE_FILES.join(', ')})`;
  const paths = await (files.length > 0 ? expandPaths(root, files, { find, what }) : find(root));
  const faults: Fault[] = [];
  const cases: LoadedCase[] = [];
  const ids = new CaseIds();
  for (const path of paths) {
    const file = workspacePath(root, path);
    for (const loaded of readCases(new Lines(file, await readText(path, file)), faults)) {
      const place = (): Location => loaded.locate(['case_id']);
      const repeat = ids.claim(loaded.case.case_id, ['case_id'], place);
      if (repeat) faults.push({ message: repeat.message, location: place() });
      cases.push(loaded);
    }
  }
  if (faults.length > 0) throw faultsError(faults);
  return cases;
}

/** The sound cases of one file. What is wrong with the others is added to `faults`. */
function readCases(lines: Lines, faults: Fault[]): LoadedCase[] {
  const text = new RecordText(lines, layoutOfCases(lines));
  const [syntax] = text.faults;
  if (syntax) {
    faults.push({ message: syntax.message, location: lines.location(syntax.span) });
    return [];
  }
  const isSound = (kind: 'case' | 'suite', piece: Piece): boolean => {
    const errors = checkRecord(kind, piece.parsed.value, {}, [invalidField, ignoredField]).filter(
      ({ severity }) => severity === 'error',
    );
    for (const { message, pointer = '', anchor } of errors) {
      faults.push({ message, location: text.locate(piece, toPath(pointer), anchor) });
    }
    return errors.length === 0;
  };
  const { suite, cases } = casesIn(text);
  if (suite) isSound('suite', suite);
  return cases
    .filter((piece) => isSound('case', piece))
    .map((piece) => ({
      case: piece.parsed.value as Case,
      suite: member(suite?.parsed.value, 'suite') as Suite['suite'],
      version: member(suite?.parsed.value, 'version') as Suite['version'],
      file: lines.file,
      locate: (path, anchor) => text.locate(piece, path, anchor),
    }));
}
