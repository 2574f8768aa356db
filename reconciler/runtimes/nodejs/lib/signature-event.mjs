// `main(event, context)`, whose result is the reply.
import { buildEvent } from './event.mjs';
import { explain, serveAsKyma } from './kyma.mjs';
import { send, watchWriters } from './replies.mjs';
import { bodyLimitMb } from './settings.mjs';

export function serve({ main, hint }, settings, tracing) {
  const context = {
    'function-name': settings.name,
    runtime: settings.runtime,
    namespace: settings.namespace,
    timeout: settings.timeout,
    'body-size-limit': bodyLimitMb(settings),
  };

  function explainWithHint(error) {
    if (hint && error instanceof TypeError) {
      console.error(`The handler was called with (event, context). If it ${hint}`);
    }
    return explain(error);
  }

  let mayBeLambdas = !settings.isSignatureNamed;
  function suggestLambda(result) {
    if (!('body' in result)) return;
    mayBeLambdas = false;
    console.error(
      'The handler returned statusCode and body, which are sent as JSON data. To send them ' +
        'as the reply, set spec.signature: lambda; to keep this, set spec.signature: event',
    );
  }

  const served = serveAsKyma(settings, (request, response, call) => {
    const event = buildEvent(request, response, settings, tracing);
    const fail = (error) => call.fail(error, explainWithHint);
    const sendResponse = (body, status, headers) =>
      void send(response, body, status, headers)?.catch(fail);
    call.run(async () => {
      const result = await main(event, context, sendResponse);
      if (mayBeLambdas && result?.statusCode) suggestLambda(result);
      const sending = send(response, result);
      if (sending) await sending;
    }, explainWithHint);
  });
  watchWriters(served.app.response);
  return served;
}
