// What every page of views begins with.
import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './controls/controls.css';
import { options, type ComponentChildren } from 'preact';
import { visible } from '../../server/src/formats/words.ts';

// Once for every element, so that no view can let a server hide or reverse its text.
const spelt = (child: unknown): unknown =>
  typeof child === 'string' ? visible(child) : Array.isArray(child) ? child.map(spelt) : child;
options.vnode = ({ props }) => {
  if (props?.children) props.children = spelt(props.children) as ComponentChildren;
};
