// The `context` argument of a Lambda handler, and the variables that Lambda sets.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';

export const ACCOUNT = '000000000000';
const LONGEST_CALL_MS = 900_000; // on Lambda; what is left of a call that has no limit here

let ofTheFunction;

/** Gives Lambda's variables a value unless the Function has. For before the handler loads. */
export function setLambdaVariables(settings, project) {
  const { env } = process;
  const name = (env.AWS_LAMBDA_FUNCTION_NAME ??= settings.name || 'function');
  ofTheFunction = {
    name,
    version: (env.AWS_LAMBDA_FUNCTION_VERSION ??= '$LATEST'),
    memory: (env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE ??= '128'),
    logGroup: (env.AWS_LAMBDA_LOG_GROUP_NAME ??= `/aws/lambda/${name}`),
    logStream: (env.AWS_LAMBDA_LOG_STREAM_NAME ??= hostname()),
    arn: `arn:aws:lambda:${env.AWS_REGION || 'local'}:${ACCOUNT}:function:${name}`,
  };
  env.AWS_LAMBDA_INITIALIZATION_TYPE ??= 'on-demand';
  env.LAMBDA_TASK_ROOT ??= project.folder;
}

export const buildContext = (deadline, callback) => ({
  awsRequestId: randomUUID(),
  functionName: ofTheFunction.name,
  functionVersion: ofTheFunction.version,
  memoryLimitInMB: ofTheFunction.memory,
  logGroupName: ofTheFunction.logGroup,
  logStreamName: ofTheFunction.logStream,
  invokedFunctionArn: ofTheFunction.arn,
  callbackWaitsForEmptyEventLoop: true,
  getRemainingTimeInMillis: () =>
    deadline ? Math.max(Math.floor(deadline - performance.now()), 0) : LONGEST_CALL_MS,
  done: callback,
  succeed: (result) => callback(null, result),
  fail: (error) => callback(error ?? new Error('context.fail() was called')),
});
