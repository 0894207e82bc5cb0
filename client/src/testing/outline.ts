// What the Test Explorer and the lenses know of a file. Half-typed entries are passed over.
import type { Location } from '../../../server/src/formats/finding.ts';
import { member, type Json, type Path } from '../../../server/src/formats/json.ts';
import { casesIn, layoutOfCases, RecordText } from '../../../server/src/locate/json/record-text.ts';
import { JsoncFile } from '../../../server/src/locate/jsonc.ts';
import { Lines } from '../../../server/src/locate/lines.ts';

export interface Entry {
  id: string;
  request?: string;
  value: Json;
  /** Of its id. */
  location: Location;
  locate(path: Path): Location;
}

export interface Outline {
  entries: Entry[];
  /** The first fault in the file's syntax. */
  fault?: string;
}

const textOf = (value: Json | undefined, key: string): string | undefined => {
  const text = member(value, key);
  return typeof text === 'string' && text !== '' ? text : undefined;
};

export function outlineCases(file: string, text: string): Outline {
  const lines = new Lines(file, text);
  const record = new RecordText(lines, layoutOfCases(lines));
  const entries = casesIn(record).cases.flatMap((piece) =>
    entryOf(piece.parsed.value, 'case_id', (path) => record.locate(piece, path)),
  );
  return outlineOf(entries, lines, record);
}

export function outlineManifest(file: string, text: string): Outline {
  const lines = new Lines(file, text);
  const jsonc = new JsoncFile(file, text);
  const probes = member(jsonc.value, 'probes');
  const entries = (Array.isArray(probes) ? probes : []).flatMap((probe, index) =>
    entryOf(probe, 'id', (path) => jsonc.locate(['probes', index, ...path])),
  );
  return outlineOf(entries, lines, new RecordText(lines, 'single'));
}

function entryOf(value: Json | undefined, idKey: string, locate: Entry['locate']): Entry[] {
  const id = textOf(value, idKey);
  if (id === undefined) return [];
  return [{ id, request: textOf(value, 'request'), value: value!, location: locate([idKey]), locate }];
}

/** A repeated id is the linter's to report, and counts once. */
function outlineOf(entries: Entry[], lines: Lines, { faults: [fault] }: RecordText): Outline {
  const seen = new Set<string>();
  return {
    entries: entries.filter(({ id }) => !seen.has(id) && seen.add(id)),
    fault: fault && `Line ${lines.location(fault.span).line}: ${fault.message}`,
  };
}
