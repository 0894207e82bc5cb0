import type { ExampleKind } from '../formats/names.ts';
import type { Call, Episode } from './episode.ts';

/** Characters that all examples together may hold. */
const HELD_SIZE = 40_000_000;
const NO_REQUEST = 1e9;

export interface Sample {
  episode: Episode;
  call: Call;
  /** The lowest is kept. */
  cost: number;
}

/** For each tool and kind, the shortest episode that shows it, with the user's request if any has one. */
export class Examples<Tool> {
  private readonly kept = new Map<Tool, Partial<Record<ExampleKind, Sample>>>();
  private readonly holders = new Map<Episode, number>();
  private size = 0;

  of(tool: Tool): Partial<Record<ExampleKind, Sample>> {
    return this.kept.get(tool) ?? {};
  }

  offer(tool: Tool, kind: ExampleKind, episode: Episode, call: Call): void {
    let samples = this.kept.get(tool);
    if (!samples) this.kept.set(tool, (samples = {}));
    const cost =
      kind === 'large' ? -(call.answer?.size ?? 0) : episode.size + (episode.request ? 0 : NO_REQUEST);
    const earlier = samples[kind];
    if ((earlier && earlier.cost <= cost) || call === episode.previous) return;
    if (!this.holders.has(episode) && this.size + episode.size > HELD_SIZE) return;
    samples[kind] = { episode, call, cost };
    this.hold(episode, 1);
    if (earlier) this.hold(earlier.episode, -1);
  }

  private hold(episode: Episode, change: 1 | -1): void {
    const holders = (this.holders.get(episode) ?? 0) + change;
    if (holders === 0 || !this.holders.has(episode)) this.size += change * episode.size;
    if (holders === 0) this.holders.delete(episode);
    else this.holders.set(episode, holders);
  }
}
