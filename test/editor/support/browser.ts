import { chromium } from 'playwright-core';

export const launchBrowser = (executablePath) =>
  chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-software-rasterizer', '--disable-quic'],
  });
