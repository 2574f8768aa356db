// Serves a Function's Node.js handler over HTTP: load the handler, serve, drain.
import { Calls } from './lib/calls.mjs';
import { DrainingServer } from './lib/http-server.mjs';
import { loadHandler } from './lib/loading.mjs';
import { findProject } from './lib/project.mjs';
import { buildRoutes } from './lib/routes.mjs';
import { provideSdk } from './lib/sdk.mjs';
import { readSettings } from './lib/settings.mjs';
import { CANNOT_START, STUCK, WORK_CUT_OFF, leaveWord, orGiveUp } from './lib/termination.mjs';
import { Tracing } from './lib/tracing.mjs';
import { Watchdog } from './lib/watchdog.mjs';

// Process 1 would otherwise ignore these signals while the handler loads.
let stop = () => process.removeAllListeners('exit').exit(0);
process.on('SIGTERM', () => stop(0)).on('SIGINT', () => stop(0));

const settings = await orGiveUp(CANNOT_START, () => readSettings(process.env));
const site =
  settings.signature === 'static' && (await import('./lib/static/site.mjs')).findSite(settings);
let project = site || findProject(settings);
if (project.namedBy)
  project = await (await import('./lib/programs/launch.mjs')).planLaunch(project, settings);
const watchdog = new Watchdog(settings, project);
const tracing = new Tracing(settings);
if (settings.traceCollector) await orGiveUp(CANNOT_START, () => tracing.start());
provideSdk(settings, tracing);
const handler = site || (await loadHandler(settings, project, watchdog));
settings.signature = handler.signature;

// A stray error of one call must not fail the others in flight.
const { program } = handler;
process.on('uncaughtException', (error, origin) => {
  if (!program?.crashesOf(error, origin)) console.error('Uncaught:', error);
});

const calls = new Calls(settings, project, tracing, watchdog);
const { serve } = await import(`./lib/signature-${handler.signature}.mjs`);
let routes = buildRoutes(serve(handler, settings, tracing), calls, settings);
if (settings.gatewayKey) {
  const { behindGateway } = await import('./lib/behind-gateway.mjs');
  routes = behindGateway(routes, settings.gatewayKey);
}
const server = new DrainingServer(routes, calls, settings);
const port = await orGiveUp(CANNOT_START, () =>
  program ? program.serve(server, calls, (reason) => stop(reason)) : server.listen(),
);
const stopped = new Promise((resolve) => (stop = resolve));
watchdog.guardCalls(server.descriptor, () => stop(STUCK));
calls.onStuck = (message) => {
  leaveWord(message);
  stop(STUCK);
};
console.log(`Serving ${handler.name} on port ${port}`);

let code = await stopped;
console.log('Draining');
noteLoss(await server.drain());
await tracing.flush();
noteLoss(await program?.finish(code));
process.stdout.write('', () => process.exit(code));

/** The first reason to end is the one that the platform is told. */
function noteLoss(line) {
  if (!line) return;
  (code ? console.error : leaveWord)(line);
  code ||= WORK_CUT_OFF;
}
