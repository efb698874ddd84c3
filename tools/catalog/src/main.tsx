import { render } from 'preact';
import type { SiteData } from '#catalog';
import { App } from './app.js';
import { Platform } from './model/platform.js';
import { PlatformContext } from './parts/context.js';

/** Set by data.js. */
declare const dpbSite: SiteData;

if (dpbSite.followsEdits) new EventSource('edits').addEventListener('message', () => location.reload());

render(
  <PlatformContext.Provider value={new Platform(dpbSite)}>
    <App />
  </PlatformContext.Provider>,
  document.body,
);
