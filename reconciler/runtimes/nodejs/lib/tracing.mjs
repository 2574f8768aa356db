// OpenTelemetry, which costs more to load than the rest of the server and so waits for a use.
import { syncBuiltinESMExports } from 'node:module';
import { library } from './libraries.mjs';

const TRACER_NAME = 'io.kyma-project.serverless';
const UNTRACED_PATHS = /^\/(healthz|metrics|favicon\.ico)(\?|$)/;
const EXPORT_EVERY_MS = 500;
const FLUSH_MS = 5000;

const otel = (name) => library(`@opentelemetry/${name}`);

export class Tracing {
  #settings;
  #provider;

  constructor(settings) {
    this.#settings = settings;
  }

  start() {
    if (this.#provider) return;
    this.#provider = createProvider(this.#settings);
    const { CompositePropagator, W3CTraceContextPropagator } = otel('core');
    const { B3InjectEncoding, B3Propagator } = otel('propagator-b3');
    const b3 = new B3Propagator({ injectEncoding: B3InjectEncoding.MULTI_HEADER });
    this.#provider.register({
      propagator: new CompositePropagator({ propagators: [b3, new W3CTraceContextPropagator()] }),
    });
    instrument();
  }

  get tracer() {
    this.start();
    return otel('api').trace.getTracer(TRACER_NAME);
  }

  /** Runs `work` in the caller's trace, also for the request that makes tracing start. */
  continued(headers, work) {
    if (!headers.traceparent && !headers['x-b3-traceid'] && !headers.b3) return work();
    this.start();
    const { context, propagation, trace } = otel('api');
    if (trace.getActiveSpan()) return work();
    return context.with(propagation.extract(context.active(), headers), work);
  }

  async flush() {
    let timer;
    const deadline = new Promise((resolve) => (timer = setTimeout(resolve, FLUSH_MS)));
    await Promise.race([this.#provider?.shutdown(), deadline]).catch((error) =>
      console.error(`The last spans were not exported: ${error.message}`),
    );
    clearTimeout(timer);
  }
}

function createProvider({ name, traceCollector }) {
  const { BatchSpanProcessor, NodeTracerProvider } = otel('sdk-trace-node');
  const { defaultResource, resourceFromAttributes } = otel('resources');
  const spanProcessors = [];
  if (traceCollector) {
    const { OTLPTraceExporter } = otel('exporter-trace-otlp-http');
    const exporter = new OTLPTraceExporter({ url: traceCollector });
    const batching = { scheduledDelayMillis: EXPORT_EVERY_MS };
    spanProcessors.push(new BatchSpanProcessor(exporter, batching));
  }
  const resource = defaultResource().merge(resourceFromAttributes({ 'service.name': name }));
  return new NodeTracerProvider({ resource, spanProcessors });
}

function instrument() {
  const { ExpressInstrumentation } = otel('instrumentation-express');
  const { HttpInstrumentation } = otel('instrumentation-http');
  const { UndiciInstrumentation } = otel('instrumentation-undici');
  otel('instrumentation').registerInstrumentations({
    instrumentations: [
      new HttpInstrumentation({ ignoreIncomingRequestHook: ({ url }) => UNTRACED_PATHS.test(url) }),
      new ExpressInstrumentation({ ignoreLayersType: ['middleware'] }),
      new UndiciInstrumentation(),
    ],
  });
  // A module is patched when it is next required; ES imports of it must then be refreshed.
  library('http');
  library('https');
  syncBuiltinESMExports();
}
