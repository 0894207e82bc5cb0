import type { Row } from './row.ts';

/** Our time above the floor should be at most this share of the best peer's. */
const PEER_GOAL = 0.5;

export interface Outcome {
  name: string;
  title: string;
  rows: Row[];
  failure?: string;
}

function time(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms < 10 ? ms.toPrecision(2) : ms.toFixed(0)} ms`;
}

const line = (...cells: string[]): string => `| ${cells.join(' | ')} |`;
const verdict = (goal: string, isMet: boolean): string => `${goal}: ${isMet ? 'met' : '**missed**'}`;

function targetOf({ target, ms, floor_ms }: Row): [goal: string, isMet: boolean] | undefined {
  if (!target) return undefined;
  if ('ratio' in target) return [`ratio ${target.ratio}`, ms / floor_ms <= target.ratio];
  if ('ms' in target) return [time(target.ms), ms <= target.ms];
  return [`${time(target.added_ms)} more`, ms - floor_ms <= target.added_ms];
}

/** Infinite where the best peer is at the floor and we are not. */
function shareOfBestPeer({ ms, floor_ms, peers = [] }: Row): number {
  const best = Math.min(...peers.map((peer) => peer.ms));
  return ms <= floor_ms ? 0 : (ms - floor_ms) / Math.max(0, best - floor_ms);
}

export function rowLine(row: Row): string {
  const target = targetOf(row);
  return line(
    row.name,
    time(row.ms),
    row.peak_mb ? `${row.peak_mb.toFixed(0)} MB` : '',
    row.floor,
    time(row.floor_ms),
    (row.ms / row.floor_ms).toFixed(2),
    target ? verdict(...target) : '',
  );
}

export function partHead({ name, title }: Outcome): string {
  const columns = line('What', 'Time', 'Peak memory', 'Against', 'Its time', 'Ratio', 'Target');
  return `### ${title} (\`${name}\`)\n\n${columns}\n|---|--:|--:|---|--:|--:|---|`;
}

export function partEnd({ failure }: Outcome): string {
  return failure === undefined ? '' : `\n**This part failed:** ${failure.split('\n')[0]}\n`;
}

export function peerTable(outcomes: Outcome[]): string {
  const rows = outcomes.flatMap((outcome) => outcome.rows).filter(({ peers }) => peers?.length);
  if (rows.length === 0) return '### Beside the peers\n\nNot measured in this run.\n';
  const lines = rows.map((row) => {
    const share = shareOfBestPeer(row);
    const peers = row.peers!.map(({ name, ms }) => `${name}: ${time(ms)}`).join('<br>');
    const goal = verdict(String(PEER_GOAL), share <= PEER_GOAL);
    return line(row.name, time(row.ms), time(row.floor_ms), peers, share.toFixed(2), goal);
  });
  const share = "Time above the floor, ours over the best peer's";
  const columns = line('What', 'Ours', 'Floor', 'Peers', share, 'Target');
  return `### Beside the peers\n\n${columns}\n|---|--:|--:|---|--:|---|\n${lines.join('\n')}\n`;
}

export function misses(outcomes: Outcome[]): string {
  const missed = outcomes.flatMap(({ name, rows, failure }) => [
    ...rows.flatMap((row) => {
      const [goal, isMet = true] = targetOf(row) ?? [];
      const isBehind = row.peers?.length && shareOfBestPeer(row) > PEER_GOAL;
      return [
        ...(isMet ? [] : [`${row.name} (target: ${goal})`]),
        ...(isBehind ? [`${row.name} (beside the peers)`] : []),
      ];
    }),
    ...(failure === undefined ? [] : [`the part \`${name}\`, which failed`]),
  ]);
  const list = missed.map((each) => `- ${each}`).join('\n');
  return `### Misses\n\n${list || 'Every target that this run measured is met.'}\n`;
}
