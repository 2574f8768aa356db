// A handler written for AWS Lambda behind API Gateway.
import { limitBody } from './body-limit.mjs';
import { buildContext } from './lambda/context.mjs';
import { buildEvent } from './lambda/event.mjs';
import { sendReply } from './lambda/reply.mjs';
import { Turns } from './lambda/turns.mjs';
import { bodyLimit } from './settings.mjs';

const NO_BODY = Buffer.alloc(0);

export function serve({ main }, settings) {
  const limit = bodyLimit(settings);
  const turns = new Turns(settings.lambdaConcurrency);

  async function answer(request, response) {
    const { headers } = request;
    const hasBody = 'content-length' in headers || 'transfer-encoding' in headers;
    const body = hasBody ? await readBody(request) : NO_BODY; // so a slow caller holds no turn
    const deadline = settings.timeout ? performance.now() + settings.timeout * 1000 : undefined;
    const turn = turns.ask(deadline);
    try {
      if (turn.waiting) await turn.waiting;
      if (response.writableEnded || response.destroyed || turn.isOver) return;
      const result = await invoke(main, request, body, deadline);
      if (!response.headersSent) sendReply(response, result);
    } finally {
      turns.end(turn);
    }
  }

  return {
    listener(request, response, call) {
      if (limitBody(request, response, limit)) call.run(() => answer(request, response));
    },
  };
}

function readBody(request) {
  return new Promise((resolve, reject) => {
    const pieces = [];
    request.on('data', (piece) => pieces.push(piece)).on('error', reject);
    request.on('end', () => resolve(Buffer.concat(pieces)));
  });
}

/** The first answer counts: by a promise, a result, the callback or the context's methods. */
function invoke(main, request, body, deadline) {
  return new Promise((resolve, reject) => {
    const callback = (error, result) =>
      error === undefined || error === null ? resolve(result) : reject(error);
    const context = buildContext(deadline, callback);
    const result = main(buildEvent(request, body, context.awsRequestId), context, callback);
    if (typeof result?.then === 'function') result.then(resolve, reject);
    else if (main.length < 2 || isData(result)) resolve(result);
  });
}

/** An arrow function that will call back may return a timer or a request in passing. */
const isData = (value) =>
  value !== undefined && [Object, Array, String, Number, undefined].includes(value?.constructor);
