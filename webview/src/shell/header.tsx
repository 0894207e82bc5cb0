import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { EXIT } from '../../../server/src/formats/errors.ts';
import { count } from '../../../server/src/formats/words.ts';
import { Button, Icon } from '../controls/button.tsx';
import { send } from '../editor.ts';
import type { JobView } from '../job-view.ts';
import { assessment, runningJob, state } from '../state.ts';
import { duration } from '../units.ts';

const NOUNS = { error: 'error', warning: 'warning', info: 'suggestion' } as const;

/** The server, and the job that is running or else the last verdict on it. */
export function Header(): VNode | null {
  const job = runningJob() ?? assessment();
  if (!job) return null;
  const { finished, stopping } = job;
  const { server, tools } = state.jobs.findLast((each) => each.server) ?? job;
  const facts = [server?.version, server?.transport, server && `MCP ${server.protocol}`];
  if (tools !== undefined) facts.push(count(tools, 'tool'));
  const action = finished ? 'Check again' : stopping ? 'Force stop' : 'Cancel';
  return (
    <header>
      <div class="identity">
        <h1>{job.server?.name ?? state.subject}</h1>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      <div class="state">
        <span role="status">
          {finished ? <Verdict job={job} exitCode={finished.exit_code} /> : <Step job={job} />}
        </span>
        {finished ? <span class="muted">{duration(finished.at_ms)}</span> : <Wait job={job} />}
      </div>
      <Button
        look={finished ? 'primary' : 'secondary'}
        icon={finished ? 'play' : 'stop-circle'}
        onClick={() => send(finished ? { type: 'check' } : { type: 'cancel', job: job.id })}
      >
        {action}
      </Button>
    </header>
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
  if (exitCode === EXIT.badInput) return <Fact icon="error" text="Could not check" />;
  if (job.findings.length === 0) return <Fact icon="pass" text="No findings" />;
  return (
    <>
      {Object.entries(NOUNS).map(([severity, noun]) => {
        const amount = job.findings.filter((finding) => finding.severity === severity).length;
        return amount > 0 && <Fact key={severity} icon={severity} text={count(amount, noun)} />;
      })}
    </>
  );
}
