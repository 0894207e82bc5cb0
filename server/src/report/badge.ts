import { makeBadge } from 'badge-maker';
import manifest from '../../../package.json' with { type: 'json' };
import { badgeColor } from '../formats/lost-points.ts';
import type { Judged } from './kind.ts';

/** An SVG that needs no service. With no score it says so, so that an old one never stays in its place. */
export function badge(reports: readonly Judged[]): string {
  const score = reports.find(({ views }) => views?.readiness)?.views?.readiness?.score;
  const [message, color] =
    score === undefined ? ['not measured', 'lightgrey'] : [`${score}/100`, badgeColor(score)];
  return `${makeBadge({ label: manifest.displayName, message, color })}\n`;
}
