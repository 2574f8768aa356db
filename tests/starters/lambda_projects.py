"""A Lambda project in each language, in the shape that `sam init` gives one."""

from typing import NamedTuple

_TEMPLATE = """\
AWSTemplateFormatVersion: '2010-09-09'
Transform: AWS::Serverless-2016-10-31
Resources:
  GreeterFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: {folder}/
      Handler: {handler}
      Runtime: {runtime}
      Events:
        Greet:
          Type: Api
          Properties: {{Path: /hello, Method: get}}
Outputs:
  GreeterArn:
    Value: !GetAtt GreeterFunction.Arn
"""

_PYTHON = """\
import json


def lambda_handler(event, context):
    if event["httpMethod"] == "POST":
        print("ordered", json.loads(event["body"])["item"])
        return {"statusCode": 204}
    name = (event["queryStringParameters"] or {}).get("name")
    if not name:
        return {"statusCode": 400, "body": json.dumps({"error": "name is required"})}
    greeting = {"greeting": f"Hello, {name}", "path": event["path"], "from": context.function_name}
    return {"statusCode": 200, "body": json.dumps(greeting)}
"""

_NODEJS = """\
export const lambdaHandler = async (event, context) => {
  if (event.httpMethod === 'POST') {
    console.log('ordered', JSON.parse(event.body).item);
    return { statusCode: 204 };
  }
  const name = event.queryStringParameters?.name;
  if (!name) return { statusCode: 400, body: JSON.stringify({ error: 'name is required' }) };
  const greeting = { greeting: `Hello, ${name}`, path: event.path, from: context.functionName };
  return { statusCode: 200, body: JSON.stringify(greeting) };
};
"""


class LambdaProject(NamedTuple):
    folder: str
    files: dict


def _project(folder, handler, runtime, own):
    files = {
        "template.yaml": _TEMPLATE.format(folder=folder, handler=handler, runtime=runtime),
        "samconfig.toml": 'version = 0.1\n[default.global.parameters]\nstack_name = "greeter"\n',
        "events/event.json": '{"httpMethod": "GET", "path": "/hello"}',
    }
    return LambdaProject(folder, files | {f"{folder}/{name}": own[name] for name in own})


PROJECTS = {
    "python": _project(
        "hello_world",
        "app.lambda_handler",
        "python3.12",
        {"__init__.py": "", "app.py": _PYTHON, "requirements.txt": ""},
    ),
    "nodejs": _project(
        "hello-world",
        "app.lambdaHandler",
        "nodejs22.x",
        {
            "app.mjs": _NODEJS,
            # The generator's `main` names a file that it does not make.
            "package.json": '{"name": "greeter", "main": "app.js", "scripts": {"test": "mocha"}}',
            ".npmignore": "tests/*\n",
        },
    ),
}
