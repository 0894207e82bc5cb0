import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { EXIT } from '../../../server/src/formats/errors.ts';
import { count } from '../../../server/src/formats/words.ts';
import { Button, Icon } from '../controls/button.tsx';
import { send } from '../editor.ts';
import { repeatOf, type JobView } from '../job-view.ts';
import { assessment, runningJob, state, useKept } from '../state.ts';
import { duration } from '../units.ts';

const NOUNS = { error: 'error', warning: 'warning', info: 'suggestion' } as const;
const OFFERS = {
  check: { title: 'Check', hint: 'Lint the catalog and run the quick probes' },
  probe: { title: 'Probe', hint: 'Run the whole battery and the probe manifest, and score readiness' },
};

/** The server, and the job that is running or else the last verdict on it. */
export function Header(): VNode | null {
  if (state.jobs.length === 0) return null;
  const job = runningJob() ?? assessment();
  const server =
    job && !job.server && job === assessment()
      ? undefined
      : state.jobs.findLast((each) => each.server)?.server;
  const isConnected = state.jobs.some((each) => each.isConnected);
  const tools = state.catalog?.catalog.tools.length ?? job?.tools;
  const facts = server ? [server.version, server.transport, `MCP ${server.protocol}`] : [];
  if (server && tools !== undefined) facts.push(count(tools, 'tool'));
  return (
    <header>
      <div class="identity">
        <h1>{server?.name ?? state.subject}</h1>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      <div class="state">
        <span role="status">
          {job &&
            (job.finished ? <Verdict job={job} exitCode={job.finished.exit_code} /> : <Step job={job} />)}
        </span>
        {job &&
          (job.finished ? <span class="muted">{duration(job.finished.at_ms)}</span> : <Wait job={job} />)}
        {server && (
          <span class="connection muted" title="Each job connects anew, and ends what it started">
            <Fact icon={isConnected ? 'circle-filled' : 'circle'} text={isConnected ? 'Connected' : 'Idle'} />
          </span>
        )}
      </div>
      <Actions job={job} />
    </header>
  );
}

/** The first button stays one element, so that the keyboard's focus survives a job's start and end. */
function Actions({ job }: { job: JobView | undefined }): VNode {
  const isRunning = job && !job.finished;
  const { type, title } = job ? repeatOf(job) : ({ type: 'check', title: 'Check server' } as const);
  // Every other screen has a next action of its own.
  const [screen] = useKept<string>('screen', 'overview');
  const other = type === 'check' ? 'probe' : 'check';
  return (
    <div class="header-actions">
      <Button
        look={isRunning || screen !== 'overview' ? 'secondary' : 'primary'}
        icon={isRunning ? 'stop-circle' : 'play'}
        onClick={() => send(isRunning ? { type: 'cancel', job: job.id } : { type })}
      >
        {isRunning ? (job.stopping ? 'Force stop' : 'Cancel') : title}
      </Button>
      {!isRunning && (
        <Button look="secondary" title={OFFERS[other].hint} onClick={() => send({ type: other })}>
          {OFFERS[other].title}
        </Button>
      )}
    </div>
  );
}

function Fact({ icon, text }: { icon: string; text: string }): VNode {
  return (
    <span class="fact">
      <Icon name={icon} spin={icon === 'loading'} />
      {text}{' '}
    </span>
  );
}

function Step({ job }: { job: JobView }): VNode {
  return <Fact icon="loading" text={job.stopping ? 'Stopping' : (job.step?.text ?? 'Finding the server')} />;
}

function Wait({ job }: { job: JobView }): VNode | null {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor(job.waitMs / 1000);
  return seconds > 0 ? <span class="muted">{seconds} s</span> : null;
}

function Verdict({ job, exitCode }: { job: JobView; exitCode: number }): VNode {
  if (exitCode === EXIT.cancelled) return <Fact icon="circle-slash" text="Cancelled" />;
  if (exitCode === EXIT.unreachable) return <Fact icon="error" text="Could not reach the server" />;
  if (exitCode === EXIT.badInput) return <Fact icon="error" text={`Could not ${job.kind}`} />;
  if (job.findings.length === 0)
    return exitCode === EXIT.passed ? (
      <Fact icon="pass" text="No findings" />
    ) : (
      <Fact icon="error" text="Failed" />
    );
  return (
    <>
      {Object.entries(NOUNS).map(([severity, noun]) => {
        const amount = job.findings.filter((finding) => finding.severity === severity).length;
        return amount > 0 && <Fact key={severity} icon={severity} text={count(amount, noun)} />;
      })}
    </>
  );
}
