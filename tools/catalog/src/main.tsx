import { render } from 'preact';
import type { SiteData } from '#catalog';
import { App } from './app.js';
import { Site } from './model/site.js';
import { SiteContext } from './parts/context.js';

/** Set by data.js. */
declare const dpbSite: SiteData;

if (dpbSite.followsEdits) new EventSource('edits').addEventListener('message', () => location.reload());

render(
  <SiteContext.Provider value={new Site(dpbSite)}>
    <App />
  </SiteContext.Provider>,
  document.body,
);
