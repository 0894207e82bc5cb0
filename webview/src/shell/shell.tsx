import './shell.css';
import type { VNode } from 'preact';
import { Guard } from '../controls/guard.tsx';
import { Tabs } from '../controls/tabs.tsx';
import { SCREENS } from '../screens/index.ts';
import { useKept } from '../state.ts';
import { Header } from './header.tsx';

export function Shell(): VNode {
  const [screen, setScreen] = useKept<string>('screen', 'overview');
  const { id, title, View } = SCREENS.find((each) => each.id === screen) ?? SCREENS[0]!;
  return (
    <>
      <Header />
      <main>
        <Tabs label="Screens" tabs={SCREENS} value={id} set={setScreen} />
        <div class="screen" role="tabpanel" aria-label={title}>
          <Guard key={id}>
            <View />
          </Guard>
        </div>
      </main>
    </>
  );
}
