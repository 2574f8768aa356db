// One behaviour per path. Any other shows the event.
const { existsSync } = require('node:fs');
const { setTimeout: pause } = require('node:timers/promises');

const atImport = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.includes('LAMBDA')),
);

async function hold(event) {
  console.log('holding', event.rawQueryString);
  while (!existsSync(`${__dirname}/../release`)) await pause(10);
  return 'released';
}

const describe = (event, context) => ({
  requestIds: [context.awsRequestId, event.requestContext.requestId],
  remaining: context.getRemainingTimeInMillis(),
  function: [context.functionName, context.functionVersion, context.memoryLimitInMB],
  arn: context.invokedFunctionArn,
  logs: [context.logGroupName, context.logStreamName],
  variables: atImport,
});

exports.main = async (event, context) => {
  const behaviour = {
    '/return': () => JSON.parse(event.body),
    '/fail': () => null.property,
    '/hold': () => hold(event),
    '/trace': () => require('@opentelemetry/api').trace.getActiveSpan().spanContext().traceId,
    '/context': () => describe(event, context),
    '/as-1.0': () => [event.headers['X-Shop'], event.queryStringParameters],
    '/head': () => ({ statusCode: 200, headers: { 'Content-Length': 7 } }),
  }[event.rawPath];
  return behaviour ? behaviour() : event;
};
