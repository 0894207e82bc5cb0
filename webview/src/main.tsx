import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './controls/controls.css';
import { options, render, type ComponentChildren } from 'preact';
import { visible } from '../../server/src/formats/words.ts';
import { Guard } from './controls/guard.tsx';
import { send } from './editor.ts';
import { Viewer } from './screens/trace/viewer.tsx';
import { Shell } from './shell/shell.tsx';
import { startDrawing } from './state.ts';

// Once for every element, so that no view can let a server hide or reverse its text.
const spelt = (child: unknown): unknown =>
  typeof child === 'string' ? visible(child) : Array.isArray(child) ? child.map(spelt) : child;
options.vnode = ({ props }) => {
  if (props?.children) props.children = spelt(props.children) as ComponentChildren;
};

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
