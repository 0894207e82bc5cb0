import { askForJson, plannedQuestion } from '../../agent/structured.ts';
import { holdOut, LEAST_TO_CONFIRM } from '../../compare/hold-out.ts';
import { compareArms, isMeasured } from '../../compare/paired.ts';
import type { ExitCode } from '../../formats/errors.ts';
import type { ImproveRequest } from '../../formats/job.ts';
import { member } from '../../formats/json.ts';
import type { ArmTrial, Comparison, ImproveReport } from '../../formats/try-report.ts';
import { count } from '../../formats/words.ts';
import type { SelectedCase } from '../run/selection.ts';
import { roleOf, toolsOf, withCasesAtStake } from '../try/cases.ts';
import { BEFORE, type Arm, type Experiment } from '../try/experiment.ts';
import { keepFlips, statusOf } from '../try/outcome.ts';
import { DEFAULT_CANDIDATES, requireTool, Subject } from './drafting.ts';
import { blamedTexts, exampleOf, type Blamed } from './target.ts';

type Tried = ImproveReport['candidates'][number];
export type Conclusion = Pick<ImproveReport, 'outcome' | 'summary'>;

const STOPPED: Conclusion = { outcome: 'no-winner', summary: 'It stopped before a winner could be chosen.' };

/** Finds the failures, drafts, chooses and confirms. It keeps what each round has shown, however far it gets. */
export class Rounds {
  readonly found: Pick<
    ImproveReport,
    'tool' | 'shown_cases' | 'held_out_cases' | 'candidates' | 'winner' | 'confirmation'
  > = {
    shown_cases: [],
    held_out_cases: [],
    candidates: [],
  };
  /** Why no text was drafted. */
  failure?: { exitCode: ExitCode; error: string };
  private readonly amount: number;
  private readonly selectedIds: Set<string>;

  constructor(
    private readonly request: ImproveRequest,
    private readonly experiment: Experiment,
  ) {
    this.amount = request.candidates ?? DEFAULT_CANDIDATES;
    this.selectedIds = new Set(experiment.run.cases.map((each) => each.case.case_id));
  }

  /** Adds the cases that a new text for the selection's tools could steal, so that the estimate counts them. */
  async widen(): Promise<void> {
    const { experiment, request } = this;
    const { cases: selected } = experiment.run;
    const { toolbox } = experiment.surveyWith(request.tool === undefined ? [] : [request.tool]);
    const tools =
      request.tool === undefined ? selected.flatMap((each) => toolsOf(each, toolbox)) : [request.tool];
    const overlay = { tools: Object.fromEntries(tools.map((tool) => [tool, {}])) };
    const cases = withCasesAtStake(selected, experiment.pool, overlay, toolbox);
    if (cases.length > selected.length) await experiment.prepare(cases);
  }

  /** Each case runs once to find the failures, and then in the round of its half. Throws if that is over the cap. */
  estimate(): void {
    const { experiment, amount, request } = this;
    const { catalog } = experiment.surveyWith(request.tool === undefined ? [] : [request.tool]).toolbox;
    if (request.tool !== undefined) requireTool(catalog, request.tool);
    const tool = request.tool ?? member(catalog.tools[0], 'name');
    const question =
      typeof tool === 'string' &&
      new Subject(catalog, tool, ['description'], experiment.run.config).question(amount, []);
    const arms = Array.from({ length: 1 + Math.ceil((1 + amount + 2) / 2) }, () => BEFORE);
    experiment.estimate(arms, question ? [plannedQuestion(experiment.models.drafter, question)] : []);
  }

  async play(): Promise<Conclusion> {
    const { experiment, found, request } = this;
    const { config } = experiment.run;
    this.note('Running the cases as they are, to find what fails.');
    const first = (await experiment.play([BEFORE])).get(BEFORE.name)!;
    if (this.isStopped(first)) return STOPPED;
    const { toolbox } = experiment.surveyWith(request.tool === undefined ? [] : [request.tool]);
    const blamed = this.chooseText(blamedTexts(first, toolbox.catalog, config), first);
    if (!blamed)
      return {
        outcome: 'nothing-to-improve',
        summary: whyNothing(
          first.filter(({ case_id }) => this.selectedIds.has(case_id)),
          request.tool,
        ),
      };
    const { tool, path } = blamed;
    found.tool = tool;

    const cases = withCasesAtStake(experiment.run.cases, experiment.pool, { tools: { [tool]: {} } }, toolbox);
    const winnable = new Set(blamed.trials.map(({ case_id }) => case_id));
    const held = holdOut(
      cases.map((each) => ({
        case_id: each.case.case_id,
        request: each.case.request,
        kind: roleOf(each, [tool], toolbox),
        isWinnable: winnable.has(each.case.case_id),
      })),
    );
    const [shown, heldOut] = [false, true].map((side) =>
      cases.filter((each) => held.has(each.case.case_id) === side),
    ) as [SelectedCase[], SelectedCase[]];
    found.shown_cases = shown.map((each) => each.case.case_id);
    found.held_out_cases = [...held];

    await this.draft(new Subject(toolbox.catalog, tool, path, config), blamed, shown);
    const worthy = found.candidates.filter(({ rejected }) => !rejected);
    if (this.failure) return STOPPED;
    if (worthy.length === 0) return { outcome: 'no-winner', summary: 'No draft was worth a trial.' };

    this.note(`Trying ${count(worthy.length, 'draft')} on ${count(shown.length, 'case')}.`);
    const tried = await this.compare(worthy, shown);
    worthy.forEach((candidate, at) => (candidate.tried = tried[at]));
    if (this.isStopped(tried.flatMap(({ trials }) => trials))) return STOPPED;
    const winner = bestOf(worthy);
    if (!winner)
      return {
        outcome: 'no-winner',
        summary: 'No draft won more cases than it lost, free of new harm. Keep the text that you have.',
      };
    found.winner = winner.name;
    await keepFlips(experiment, winner.tried!);

    if (heldOut.length > 0) {
      this.note(`Confirming the winner on ${count(heldOut.length, 'held-out case')}.`);
      [found.confirmation] = await this.compare([winner], heldOut);
      await keepFlips(experiment, found.confirmation!);
    }
    return conclusionOf(found.confirmation, [...winnable].filter((id) => held.has(id)).length);
  }

  /** With a tool named, any failed case that expects it counts against its description. */
  private chooseText(texts: readonly Blamed[], trials: readonly ArmTrial[]): Blamed | undefined {
    const { tool } = this.request;
    const blamed = texts.find((each) =>
      tool === undefined
        ? each.trials.some(({ case_id }) => this.selectedIds.has(case_id))
        : each.tool === tool,
    );
    if (blamed || tool === undefined) return blamed;
    const { toolbox } = this.experiment.surveyWith([tool]);
    const own = new Set(
      this.experiment.run.cases
        .filter((each) => roleOf(each, [tool], toolbox) === 'patched')
        .map((each) => each.case.case_id),
    );
    const failed = trials.filter(
      ({ outcome, case_id, blame }) => outcome === 'failed' && (own.has(case_id) || blame?.other === tool),
    );
    return failed.length > 0 ? { tool, path: ['description'], findings: [], trials: failed } : undefined;
  }

  /** Triage is done again on the shown cases alone, as its findings quote what was sent. */
  private async draft(subject: Subject, blamed: Blamed, shown: readonly SelectedCase[]): Promise<void> {
    const { experiment, amount } = this;
    const { context, config } = experiment.run;
    const ids = new Set(this.found.shown_cases);
    const failed = (blamed.trials as ArmTrial[]).filter(({ case_id }) => ids.has(case_id));
    const problems = blamedTexts(failed, experiment.surveyWith([blamed.tool]).toolbox.catalog, config)
      .flatMap(({ findings }) => findings)
      .map(({ message, remedy = '' }) => `${message} ${remedy}`);
    const oneEach = [...new Map(failed.map((trial) => [trial.case_id, trial])).values()];
    const examples = oneEach.map((trial) => exampleOf(trial, experiment.traces.get(trial)!));
    const { drafter } = experiment.models;
    context.emit({ type: 'step', text: `Waiting for ${drafter.id} to draft descriptions` });
    const answer = await askForJson(drafter, subject.question(amount, problems, examples));
    context.emit({ type: 'spent', ...experiment.models.spent() });
    if (answer.failure) this.failure = { exitCode: answer.exitCode, error: answer.error };
    else
      this.found.candidates = subject.candidates(
        answer.value.descriptions,
        amount,
        shown.map((each) => each.case.request),
      );
  }

  /** "Before" runs afresh: cases that were picked for having failed would do better next time under any text. */
  private async compare(arms: readonly Arm[], cases: SelectedCase[]): Promise<Comparison[]> {
    const { experiment } = this;
    const tools = [this.found.tool!];
    const { toolbox } = experiment.surveyWith(tools);
    await experiment.prepare(cases);
    const labels = experiment.run.cases.map((each) => ({
      case_id: each.case.case_id,
      role: roleOf(each, tools, toolbox),
    }));
    const played = await experiment.play([BEFORE, ...arms]);
    return arms.map(({ name }) => compareArms(labels, played.get(BEFORE.name)!, played.get(name)!));
  }

  /** A stray outage costs only its own pair. */
  private isStopped(trials: readonly ArmTrial[]): boolean {
    const isOver = trials.some(({ reason }) => reason === 'spending-cap' || reason === 'cancelled');
    return isOver || (!trials.some(isMeasured) && statusOf(trials).status === 'incomplete');
  }

  private note(text: string): void {
    this.experiment.run.context.emit({ type: 'note', text });
  }
}

function whyNothing(trials: readonly ArmTrial[], tool: string | undefined): string {
  if (!trials.some(isMeasured)) return `No case was measured. ${trials[0]?.message ?? ''}`;
  if (!trials.some(({ outcome }) => outcome === 'failed'))
    return 'No case failed, so no text could be shown to be better.';
  return tool === undefined
    ? "Cases failed, but through no description's fault."
    : `Cases failed, but none that concerns ${tool}.`;
}

/** By cases won less lost, then passes gained, findings and tokens. */
function bestOf(candidates: readonly Tried[]): Tried | undefined {
  const merits = ({ tried, findings }: Tried): number[] => {
    const { won, lost, usage } = tried!;
    return [won - lost, usage.after.passed.n - usage.before.passed.n, -findings.length, -usage.after.tokens];
  };
  return candidates
    .filter(({ tried }) => tried!.leaning === 'better')
    .sort(
      (a, b) =>
        merits(b)
          .map((merit, at) => merit - merits(a)[at]!)
          .find(Boolean) ?? 0,
    )[0];
}

function conclusionOf(confirmation: Comparison | undefined, winnable: number): Conclusion {
  const heldOut = `The winner was tried on held-out cases. ${confirmation?.summary}`;
  if (confirmation?.verdict === 'helps') return { outcome: 'confirmed', summary: heldOut };
  if (confirmation && (confirmation.leaning === 'worse' || confirmation.harms.length > 0))
    return { outcome: 'refuted', summary: `${heldOut} Keep the text that you have.` };
  const tooFew =
    winnable < LEAST_TO_CONFIRM &&
    `Confirming takes ${LEAST_TO_CONFIRM} failing cases that the drafting model never saw, and ${winnable === 0 ? 'no such case' : `only ${winnable}`} could be held out.`;
  const summary = [
    confirmation && heldOut,
    tooFew,
    'The winner may fit only the cases that it was drafted from.',
  ];
  return { outcome: 'unconfirmed', summary: summary.filter(Boolean).join(' ') };
}
