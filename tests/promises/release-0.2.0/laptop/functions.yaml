apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: fallback
spec:
  rollout:
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: fallback
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: v1
kind: Secret
metadata:
  labels: {}
  name: api
stringData:
  token: CANARY-token
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: orders
spec:
  rollout:
    probation: 0s
  runtime: python312
  schedules:
  - cron: 0 3 * * *
    name: nightly
  source:
    gitRepository:
      baseDir: orders
      commitStatus:
        provider: github
        secretName: api
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: large
spec:
  rollout:
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: large
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: stale
spec:
  rollout:
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: stale
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations:
    gitfn.dev/rollback-to: 818e1562f273efdf681a58488b365ad1b9a70c5e
  name: held
spec:
  rollout:
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: held
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: failed
spec:
  rollout:
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: failed
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: watched
spec:
  rollout:
    probation: 24h
  runtime: python312
  source:
    gitRepository:
      baseDir: watched
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: alarmed
spec:
  rollout:
    probation: 24h
  runtime: python312
  source:
    gitRepository:
      baseDir: alarmed
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: failing
spec:
  rollout:
    maxErrorPercent: 50
    probation: 24h
  runtime: python312
  source:
    gitRepository:
      baseDir: failing
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: outage
spec:
  rollout:
    maxErrorPercent: 50
    probation: 24h
  runtime: python312
  source:
    gitRepository:
      baseDir: outage
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: sleeper
spec:
  rollout:
    probation: 1s
  runtime: python312
  sleepAfter: 1s
  source:
    gitRepository:
      baseDir: sleeper
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: events
spec:
  rollout:
    probation: 0s
  runtime: python312
  source:
    inline:
      source: "def main(event, context):\n    return 'one'\n"
  triggers:
  - kafka:
      brokers:
      - 127.0.0.1:13635
      topic: orders
    name: new
---
apiVersion: gitfn.dev/v1alpha1
kind: FunctionSet
metadata:
  name: shop
spec:
  gitRepository:
    interval: 1s
    reference: main
    rollOn: sourceChange
    url: http://127.0.0.77/shop/functions.git
  previews:
    provider: github
    secretName: api
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations: {}
  name: tested
spec:
  rollout:
    probation: 0s
    smokeTests:
    - path: /
  runtime: python312
  source:
    gitRepository:
      baseDir: tested
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
