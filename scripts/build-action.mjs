// The first step of both GitHub actions, which build from their own checkout.
import { installAndBuild } from './setup.mjs';

installAndBuild('--action');
