"""`lambda`: a handler written for AWS Lambda behind API Gateway."""
