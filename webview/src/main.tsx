import './start.ts';
import { render } from 'preact';
import { Guard } from './controls/guard.tsx';
import { send } from './editor.ts';
import { Viewer } from './screens/trace/viewer.tsx';
import { Shell } from './shell/shell.tsx';
import { startDrawing } from './state.ts';

const isViewer = document.body.dataset.view === 'file';
startDrawing(() =>
  render(
    isViewer ? (
      <main>
        <Guard>
          <Viewer />
        </Guard>
      </main>
    ) : (
      <Shell />
    ),
    document.body,
  ),
);
send({ type: 'ready' });
