import { diffArrays } from 'diff';
import type { Location } from '../../server/src/formats/finding.ts';

const DIFF_TIMEOUT_MS = 500;

export interface Followed {
  location: Location;
  /** None of its lines has changed, so its columns still hold. */
  intact: boolean;
}

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** Where a place in the text that was checked stands now, after edits and earlier patches. */
export function follow(location: Location, checked: string, now: string): Followed {
  return follower(checked, now)(location);
}

/** Compares the texts once, for many places. */
export function follower(checked: string, now: string): (location: Location) => Followed {
  const runs = diffArrays(linesOf(checked), linesOf(now), { timeout: DIFF_TIMEOUT_MS }) ?? [];
  return (location) => {
    let [linesBefore, shift] = [0, 0];
    for (const { added, removed, count } of runs) {
      if (added) {
        shift += count;
        continue;
      }
      linesBefore += count;
      if (location.line <= linesBefore) {
        const moved = { ...location, line: location.line + shift, end_line: location.end_line + shift };
        return { location: moved, intact: !removed && location.end_line <= linesBefore };
      }
      if (removed) shift -= count;
    }
    return { location, intact: false };
  };
}
