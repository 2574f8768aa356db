apiVersion: gitfn.dev/v1alpha1
kind: FunctionSet
metadata:
  creationTimestamp: '2027-01-02T10:53:31Z'
  finalizers:
  - gitfn.dev/functions
  generation: 1
  name: shop
  namespace: released-2
  uid: 3d16193e-1d04-472d-b44e-7ffea7a9b115
spec:
  gitRepository:
    interval: 1s
    reference: main
    rollOn: sourceChange
    url: http://127.0.0.77/shop/functions.git
  previews:
    provider: github
    secretName: api
status:
  commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:33Z'
    message: 2 Functions are ready at commit 3d422f5
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: The pull requests are listed
    reason: Serving
    status: 'True'
    type: Previews
  functions:
  - name: prices
    path: functions/prices
    ready: true
  - name: tax
    path: functions/tax
    ready: true
  latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
  observedGeneration: 1
  previews:
  - commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
    functions:
    - name: prices-pr-1
      state: Ready
      url: http://prices-pr-1.released-2.fn.test
    number: 1
    state: Ready
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:54Z'
  generation: 2
  name: alarmed
  namespace: released-2
  uid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
spec:
  replicas: 1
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
status:
  baseDir: alarmed
  commit: 638d6b5b5e0ce70cffbccf3f1bd1b76c5db69899
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:54Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:56Z'
    message: Deployment alarmed is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:56Z'
    message: Serving commit 638d6b5
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:57Z'
    message: 'Commit 638d6b5 is failing: 25 of 25 calls failed, which is over 50%; the last exception was ValueError at handler.py:2'
    reason: CallsFailing
    status: 'False'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: alarmed
    commit: 638d6b5b5e0ce70cffbccf3f1bd1b76c5db69899
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - alarmed-bundle-42f04a5c0df1f5a9
      sha256: 28592f14ddb2fbf55ce3292bc58f42ae10cbba970936cf0336ce6df566fb17f6
      size: 132
    commit: 638d6b5b5e0ce70cffbccf3f1bd1b76c5db69899
    digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
    installs: {}
    origin: 0a5d219c91da0520
    servedAt: '2027-01-02T10:52:55Z'
    subject: Change the function
  - bundle:
      parts:
      - alarmed-bundle-18d9558ce480cc09
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: f0856735f07f27ec366c8fc0f4a90b05e5cc2a43
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: 0a5d219c91da0520
    servedAt: '2027-01-02T10:52:54Z'
    subject: Change the function
  observedGeneration: 2
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=alarmed,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=a987703e-a8b9-45e7-a93e-6a08a2a6746e
  reference: main
  replicas: 1
  rollout:
    alarm:
      digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
      message: 'commit 638d6b5 is failing: 25 of 25 calls failed, which is over 50%; the last exception was ValueError at handler.py:2'
      reason: CallsFailing
      since: '2027-01-02T10:52:57.873Z'
    formatVersion: 1
    inUse:
      rest: d50b22424557a5f3
      source: e6966f007d7a2f3e
    latest:
      bundle:
        parts:
        - alarmed-bundle-42f04a5c0df1f5a9
        sha256: 28592f14ddb2fbf55ce3292bc58f42ae10cbba970936cf0336ce6df566fb17f6
        size: 132
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
      installs: {}
      origin: 0a5d219c91da0520
      subject: Change the function
    probation:
      digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
      since: '2027-01-02T10:52:55.853Z'
    source: af849aa59f85155f
    target:
      bundle:
        parts:
        - alarmed-bundle-42f04a5c0df1f5a9
        sha256: 28592f14ddb2fbf55ce3292bc58f42ae10cbba970936cf0336ce6df566fb17f6
        size: 132
      commit: 638d6b5b5e0ce70cffbccf3f1bd1b76c5db69899
      digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
      installs: {}
      origin: 0a5d219c91da0520
      subject: Change the function
    unproven:
    - 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:53:30Z'
  generation: 1
  name: events
  namespace: released-2
  uid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
spec:
  replicas: 1
  rollout:
    probation: 0s
  runtime: python312
  source:
    inline:
      source: "def main(event, context):\n    return 'one'\n"
  triggers:
  - kafka:
      brokers:
      - kafka:9092
      topic: orders
    name: new
status:
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:30Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: Deployment events is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:53:30Z'
    message: 'Trigger new: its consumer is starting'
    reason: Connecting
    status: Unknown
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:30Z'
    message: Revision 1e97d46 is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  history:
  - bundle:
      parts:
      - events-bundle-4d097980675c51f9
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: inline
    servedAt: '2027-01-02T10:53:30Z'
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=events,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: 8af85ca2cfec653d
      source: 48dd3f399541d307
    latest:
      bundle:
        parts:
        - events-bundle-4d097980675c51f9
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: inline
    target:
      bundle:
        parts:
        - events-bundle-4d097980675c51f9
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: inline
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
  triggers:
  - message: its consumer is starting
    name: new
    ready: Unknown
    reason: Connecting
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:50Z'
  generation: 1
  name: failed
  namespace: released-2
  uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
spec:
  replicas: 1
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
status:
  baseDir: failed
  commit: 9f3f82797ae40296efeddf6353ca9d09a5337634
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:50Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:52Z'
    message: Deployment failed is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:51Z'
    message: 'Commit fa057a2 failed, and commit 9f3f827 is serving: handler.py:2: SyntaxError: ''('' was never closed'
    reason: HandlerFailed
    status: 'False'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:51Z'
    message: 'Commit fa057a2 failed, and commit 9f3f827 is serving: handler.py:2: SyntaxError: ''('' was never closed'
    reason: HandlerFailed
    status: 'False'
    type: Proven
  - lastTransitionTime: '2027-01-02T10:52:51Z'
    message: 'Commit fa057a2 failed, and commit 9f3f827 is serving: handler.py:2: SyntaxError: ''('' was never closed'
    reason: HandlerFailed
    status: 'True'
    type: Stalled
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: failed
    commit: 9f3f82797ae40296efeddf6353ca9d09a5337634
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - failed-bundle-d276b3d5a5601118
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: 9f3f82797ae40296efeddf6353ca9d09a5337634
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: ea6a50e91bee76d4
    servedAt: '2027-01-02T10:52:50Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=failed,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=1a87c6c5-aee3-4b92-8667-b49f72f7a960
  reference: main
  replicas: 1
  rollout:
    failed:
      attempt: d253a5cbcf7e1dda
      message: 'handler.py:2: SyntaxError: ''('' was never closed'
      reason: HandlerFailed
      revision:
        bundle:
          parts:
          - failed-bundle-960a8a250a41157e
          sha256: 7ba8bd13eff5f5cadd69b51596f0fd14c456deee1c748251507b4fbf1ef46002
          size: 113
        commit: fa057a2c937ae56c2e1bdc3eea81cee88f68db7d
        digest: 38cdc9eabade45f86c7b681a5c218126776bbb55b2ea1b893beb7c01c2c245e8
        installs: {}
        origin: ea6a50e91bee76d4
        subject: Change the function
    formatVersion: 1
    inUse:
      rest: 6acc5e636f981dce
      source: 1f57082ac51d7299
    latest:
      bundle:
        parts:
        - failed-bundle-960a8a250a41157e
        sha256: 7ba8bd13eff5f5cadd69b51596f0fd14c456deee1c748251507b4fbf1ef46002
        size: 113
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 38cdc9eabade45f86c7b681a5c218126776bbb55b2ea1b893beb7c01c2c245e8
      installs: {}
      origin: ea6a50e91bee76d4
      subject: Change the function
    source: fcc9a61bccc32e8b
    target:
      bundle:
        parts:
        - failed-bundle-d276b3d5a5601118
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      commit: 9f3f82797ae40296efeddf6353ca9d09a5337634
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: ea6a50e91bee76d4
      servedAt: '2027-01-02T10:52:50Z'
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:58Z'
  generation: 2
  name: failing
  namespace: released-2
  uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
spec:
  replicas: 1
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
status:
  baseDir: failing
  commit: 01662282bff80be3c0fa9bea9ce5a7217a6e4d59
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:58Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:53:06Z'
    message: Deployment failing is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:53:04Z'
    message: 'Commit 494bc0f failed, and was taken back to commit 0166228: 21 of 21 calls failed, which is over 50%; the last exception was ValueError at handler.py:2'
    reason: CallsFailing
    status: 'False'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:04Z'
    message: 'Commit 494bc0f failed, and was taken back to commit 0166228: 21 of 21 calls failed, which is over 50%; the last exception was ValueError at handler.py:2'
    reason: CallsFailing
    status: 'False'
    type: Proven
  - lastTransitionTime: '2027-01-02T10:53:04Z'
    message: 'Commit 494bc0f failed, and was taken back to commit 0166228: 21 of 21 calls failed, which is over 50%; the last exception was ValueError at handler.py:2'
    reason: CallsFailing
    status: 'True'
    type: Stalled
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: failing
    commit: 01662282bff80be3c0fa9bea9ce5a7217a6e4d59
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - failing-bundle-4c5c18862553d853
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: 01662282bff80be3c0fa9bea9ce5a7217a6e4d59
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: c3b56e007267042b
    servedAt: '2027-01-02T10:52:59Z'
    subject: Change the function
  observedGeneration: 2
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=failing,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=7505e2c2-c1de-410a-8ae2-138b8c0d961d
  reference: main
  replicas: 1
  rollout:
    failed:
      attempt: 0f4500b1c5687d10
      message: 21 of 21 calls failed, which is over 50%; the last exception was ValueError at handler.py:2
      reason: CallsFailing
      revision:
        bundle:
          parts:
          - failing-bundle-1634138ad1b367d0
          sha256: 28592f14ddb2fbf55ce3292bc58f42ae10cbba970936cf0336ce6df566fb17f6
          size: 132
        commit: 494bc0fe51aade9f621d27c4ebf823fb86e1aae7
        digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
        installs: {}
        origin: c3b56e007267042b
        subject: Change the function
      tookTraffic: true
    formatVersion: 1
    inUse:
      rest: ab68b77be7c3d82d
      source: 3537ca0f6c30793b
    latest:
      bundle:
        parts:
        - failing-bundle-1634138ad1b367d0
        sha256: 28592f14ddb2fbf55ce3292bc58f42ae10cbba970936cf0336ce6df566fb17f6
        size: 132
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
      installs: {}
      origin: c3b56e007267042b
      subject: Change the function
    source: 1ff111723c9c9f9b
    target:
      bundle:
        parts:
        - failing-bundle-4c5c18862553d853
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      commit: 01662282bff80be3c0fa9bea9ce5a7217a6e4d59
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: c3b56e007267042b
      servedAt: '2027-01-02T10:52:59Z'
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:38Z'
  generation: 1
  name: fallback
  namespace: released-2
  uid: 07c524d1-24fc-4896-8567-43107d160c4f
spec:
  replicas: 1
  rollout:
    probation: 0s
  runtime: python312
  serviceAccountName: functions
  source:
    gitRepository:
      baseDir: fallback
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
status:
  baseDir: fallback
  commit: 078376a0c3fc86c750328f66179ce7ec7c643712
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:39Z'
    message: "Warning: Function configured, but pyproject.toml does not install, so nothing is installed, as before: uv pip install failed: error: No solution found when resolving dependencies\n  cause: Because absent was not found in the package registry and shop depends on absent, we can conclude that your requirements are unsatisfiable."
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:41Z'
    message: Deployment fallback is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:41Z'
    message: Serving commit 078376a
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:41Z'
    message: Commit 078376a is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: fallback
    commit: 078376a0c3fc86c750328f66179ce7ec7c643712
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - fallback-bundle-17b030706139f508
      sha256: aa99f3ab927412d7a46721b718fa5f786d872b671cafef6738e4be9f60fd72f1
      size: 228
    commit: 078376a0c3fc86c750328f66179ce7ec7c643712
    digest: 84745e1e36d4396f3382e6d8010839218bb41e3245de43d60e2d5f8567e5b413
    installs:
      python:
        isFallback: true
        warnings:
        - "pyproject.toml does not install, so nothing is installed, as before: uv pip install failed: error: No solution found when resolving dependencies\n  cause: Because absent was not found in the package registry and shop depends on absent, we can conclude that your requirements are unsatisfiable."
    origin: b04687b14ff3fbd3
    servedAt: '2027-01-02T10:52:41Z'
    subject: Change the function
  - bundle:
      parts:
      - fallback-bundle-544c791f73c2710f
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: ca12fb62884206d1327b32b9c83da305b94dc20b
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    origin: b04687b14ff3fbd3
    servedAt: '2027-01-02T10:52:39Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=fallback,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=07c524d1-24fc-4896-8567-43107d160c4f
  reference: main
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: e554e96c1b26538f
      source: e9a06f4b6f0dba1c
    latest:
      bundle:
        parts:
        - fallback-bundle-17b030706139f508
        sha256: aa99f3ab927412d7a46721b718fa5f786d872b671cafef6738e4be9f60fd72f1
        size: 228
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 84745e1e36d4396f3382e6d8010839218bb41e3245de43d60e2d5f8567e5b413
      installs:
        python:
          isFallback: true
          warnings:
          - "pyproject.toml does not install, so nothing is installed, as before: uv pip install failed: error: No solution found when resolving dependencies\n  cause: Because absent was not found in the package registry and shop depends on absent, we can conclude that your requirements are unsatisfiable."
      origin: b04687b14ff3fbd3
      subject: Change the function
    source: 6e7723e322c8606b
    target:
      bundle:
        parts:
        - fallback-bundle-17b030706139f508
        sha256: aa99f3ab927412d7a46721b718fa5f786d872b671cafef6738e4be9f60fd72f1
        size: 228
      commit: 078376a0c3fc86c750328f66179ce7ec7c643712
      digest: 84745e1e36d4396f3382e6d8010839218bb41e3245de43d60e2d5f8567e5b413
      installs:
        python:
          isFallback: true
          warnings:
          - "pyproject.toml does not install, so nothing is installed, as before: uv pip install failed: error: No solution found when resolving dependencies\n  cause: Because absent was not found in the package registry and shop depends on absent, we can conclude that your requirements are unsatisfiable."
      origin: b04687b14ff3fbd3
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations:
    gitfn.dev/rollback-to: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
  creationTimestamp: '2027-01-02T10:52:47Z'
  generation: 1
  name: held
  namespace: released-2
  uid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
spec:
  replicas: 1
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
status:
  baseDir: held
  commit: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:47Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:50Z'
    message: Deployment held is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:50Z'
    message: Serving commit d9c3c5b until its files change or it is resumed
    reason: RolledBack
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:49Z'
    message: Commit d9c3c5b is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: held
    commit: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - held-bundle-a88a291394b925fc
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: 529f50a1bf256dbe
    servedAt: '2027-01-02T10:52:49Z'
    subject: Change the function
  - bundle:
      parts:
      - held-bundle-aac79be3662d69c3
      sha256: a2c41ced7f8c386a936d31a86be91e31d719159baebee00bf877ce71f4677d3b
      size: 128
    commit: 7f91698e54a3b52b3be3c397bedfcb0470eaa374
    digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
    installs: {}
    origin: 529f50a1bf256dbe
    servedAt: '2027-01-02T10:52:49Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=held,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=77cd2574-5a2b-4395-a51e-e29a632b51bd
  reference: main
  replicas: 1
  rollout:
    formatVersion: 1
    handledRollback: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
    hold: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
    inUse:
      rest: 6acc5e636f981dce
      source: d3b9f4a92ce57764
    latest:
      bundle:
        parts:
        - held-bundle-aac79be3662d69c3
        sha256: a2c41ced7f8c386a936d31a86be91e31d719159baebee00bf877ce71f4677d3b
        size: 128
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
      installs: {}
      origin: 529f50a1bf256dbe
      subject: Change the function
    source: 9e03a48eb15fbaf8
    target:
      bundle:
        parts:
        - held-bundle-a88a291394b925fc
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      commit: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: 529f50a1bf256dbe
      servedAt: '2027-01-02T10:52:48Z'
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:44Z'
  generation: 1
  name: large
  namespace: released-2
  uid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
spec:
  replicas: 1
  rollout:
    probation: 0s
  runtime: python312
  serviceAccountName: functions
  source:
    gitRepository:
      baseDir: large
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
status:
  baseDir: large
  commit: 49f0c0799727586128486002f4fa9a11e397f3e8
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:44Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:45Z'
    message: Deployment large is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:45Z'
    message: Serving commit 49f0c07
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:45Z'
    message: Commit 49f0c07 is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: large
    commit: 49f0c0799727586128486002f4fa9a11e397f3e8
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts: []
      sha256: f42b08bbbc42dcdbfd356c2c444069212feb428ecbeb81e7c7dc6fc6254e4f25
      size: 3232
    commit: 49f0c0799727586128486002f4fa9a11e397f3e8
    digest: 77a22df0fb0a6eb7bf23e2d53df9cf9ed733a5821d25253fb310639b3892fda3
    installs: {}
    origin: 47792a8ca44fb4f7
    servedAt: '2027-01-02T10:52:45Z'
    subject: Change the function
  - bundle:
      parts: []
      sha256: 28ab79b5a5de0869513e406039d71adf8a16c04cbd2b2ec277b8fbe8b13abe87
      size: 3231
    commit: 4bbfc5f79575cfa5ab314d79e9d4b6d9e7189147
    digest: b5ff733a62b0c880f79da2bc7df9c4e564303b3d7e5cbab5d2aab1c4dcc9348f
    installs: {}
    origin: 47792a8ca44fb4f7
    servedAt: '2027-01-02T10:52:44Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=large,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  reference: main
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: e554e96c1b26538f
      source: 0abd47efbbed8ef3
    latest:
      bundle:
        parts: []
        sha256: f42b08bbbc42dcdbfd356c2c444069212feb428ecbeb81e7c7dc6fc6254e4f25
        size: 3232
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 77a22df0fb0a6eb7bf23e2d53df9cf9ed733a5821d25253fb310639b3892fda3
      installs: {}
      origin: 47792a8ca44fb4f7
      subject: Change the function
    source: 2ba747c8d0595f51
    target:
      bundle:
        parts: []
        sha256: f42b08bbbc42dcdbfd356c2c444069212feb428ecbeb81e7c7dc6fc6254e4f25
        size: 3232
      commit: 49f0c0799727586128486002f4fa9a11e397f3e8
      digest: 77a22df0fb0a6eb7bf23e2d53df9cf9ed733a5821d25253fb310639b3892fda3
      installs: {}
      origin: 47792a8ca44fb4f7
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:42Z'
  generation: 1
  name: orders
  namespace: released-2
  uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
spec:
  replicas: 1
  rollout:
    probation: 0s
  runtime: python312
  schedules:
  - cron: 0 3 * * *
    name: nightly
  serviceAccountName: functions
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
status:
  baseDir: orders
  commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:42Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:44Z'
    message: Deployment orders is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:44Z'
    message: Serving commit d16dcb7
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:43Z'
    message: Commit d16dcb7 is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: orders
    commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - orders-bundle-6f19e9d71381b4b0
      sha256: 8480d7469843b5fe2b4c74a1da3bf2de2eaf892f4241f44b9cfbc2f1f2927a38
      size: 184
    commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
    dependencies:
      python: 5db486054f9a3f1630a4abff63cca041d74d7a5c430286b06dd6cfb2a1a28b6e
    digest: c11f9b258ce57f1c115d37dc460a2294633c87b119bc85f4ec5735dab6a7ce66
    installs:
      python:
        file: requirements.txt
        installer: uv
    origin: f78ed9263aedb2b6
    servedAt: '2027-01-02T10:52:43Z'
    subject: Change the function
  - bundle:
      parts:
      - orders-bundle-37b49aa457dc3f2c
      sha256: 6b3f6714d92eb23ca3d5d630408196a01098adfd3935d5684c138634585030a2
      size: 183
    commit: 86146c1694c08055ae463f602f7d667e2421a6d6
    dependencies:
      python: 5db486054f9a3f1630a4abff63cca041d74d7a5c430286b06dd6cfb2a1a28b6e
    digest: 3a895095659f7ab220768c1339824b0e819e25e8ac329d503946c496948f19c0
    installs:
      python:
        file: requirements.txt
        installer: uv
    origin: f78ed9263aedb2b6
    servedAt: '2027-01-02T10:52:42Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=orders,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  reference: main
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: da26f5ac74af6a6a
      source: 835621ffb05c5b18
    latest:
      bundle:
        parts:
        - orders-bundle-6f19e9d71381b4b0
        sha256: 8480d7469843b5fe2b4c74a1da3bf2de2eaf892f4241f44b9cfbc2f1f2927a38
        size: 184
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      dependencies:
        python: 5db486054f9a3f1630a4abff63cca041d74d7a5c430286b06dd6cfb2a1a28b6e
      digest: c11f9b258ce57f1c115d37dc460a2294633c87b119bc85f4ec5735dab6a7ce66
      installs:
        python:
          file: requirements.txt
          installer: uv
      origin: f78ed9263aedb2b6
      subject: Change the function
    reported:
      commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
      state: success
    source: 9199fd70d7f5fd2d
    target:
      bundle:
        parts:
        - orders-bundle-6f19e9d71381b4b0
        sha256: 8480d7469843b5fe2b4c74a1da3bf2de2eaf892f4241f44b9cfbc2f1f2927a38
        size: 184
      commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
      dependencies:
        python: 5db486054f9a3f1630a4abff63cca041d74d7a5c430286b06dd6cfb2a1a28b6e
      digest: c11f9b258ce57f1c115d37dc460a2294633c87b119bc85f4ec5735dab6a7ce66
      installs:
        python:
          file: requirements.txt
          installer: uv
      origin: f78ed9263aedb2b6
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:53:04Z'
  generation: 2
  name: outage
  namespace: released-2
  uid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
spec:
  replicas: 1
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
status:
  baseDir: outage
  commit: 91a8217d87f686eee5510213c0a8b73e70339fda
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:05Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:53:23Z'
    message: Deployment outage is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:53:25Z'
    message: 'Commit 91a8217 is failing: 32 of 32 calls failed, which is over 50%; the last exception was ValueError at handler.py:2; so did the revision before it'
    reason: SharedOutage
    status: 'False'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:23Z'
    message: 'Commit 91a8217 is failing: 32 of 32 calls failed, which is over 50%; the last exception was ValueError at handler.py:2; so did the revision before it'
    reason: SharedOutage
    status: Unknown
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: outage
    commit: 91a8217d87f686eee5510213c0a8b73e70339fda
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - outage-bundle-d0651a625e57cba2
      sha256: 20e7b679881580d6824e893823797930177be2abf9a038b83680a2e262b870b8
      size: 154
    commit: 91a8217d87f686eee5510213c0a8b73e70339fda
    digest: 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
    installs: {}
    origin: 58b5e0e94cb44f7e
    servedAt: '2027-01-02T10:53:23Z'
    subject: Change the function
  - bundle:
      parts:
      - outage-bundle-6c1425fa63c0c3a0
      sha256: 28592f14ddb2fbf55ce3292bc58f42ae10cbba970936cf0336ce6df566fb17f6
      size: 132
    commit: b21b60f2df09c3840b87be0ea81093b220fc23db
    digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
    installs: {}
    origin: 58b5e0e94cb44f7e
    servedAt: '2027-01-02T10:53:07Z'
    subject: Change the function
  observedGeneration: 2
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=outage,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  reference: main
  replicas: 1
  rollout:
    alarm:
      digest: 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
      message: 'commit 91a8217 is failing: 32 of 32 calls failed, which is over 50%; the last exception was ValueError at handler.py:2; so did the revision before it'
      reason: SharedOutage
      since: '2027-01-02T10:53:25.961Z'
    formatVersion: 1
    inUse:
      rest: ab68b77be7c3d82d
      source: d4934484a1b36fde
    latest:
      bundle:
        parts:
        - outage-bundle-d0651a625e57cba2
        sha256: 20e7b679881580d6824e893823797930177be2abf9a038b83680a2e262b870b8
        size: 154
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
      installs: {}
      origin: 58b5e0e94cb44f7e
      subject: Change the function
    predecessor:
      calls:
        failed: 201
        finished: 201
      digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
      wasDying: false
    probation:
      digest: 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
      since: '2027-01-02T10:53:23.787Z'
    source: 1265dfaf4c4cdcf6
    target:
      bundle:
        parts:
        - outage-bundle-d0651a625e57cba2
        sha256: 20e7b679881580d6824e893823797930177be2abf9a038b83680a2e262b870b8
        size: 154
      commit: 91a8217d87f686eee5510213c0a8b73e70339fda
      digest: 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
      installs: {}
      origin: 58b5e0e94cb44f7e
      subject: Change the function
    unproven:
    - 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations:
    gitfn.dev/membership: '{"files":"649f050f34613a119385d2f71ec69f79","formatVersion":1,"manifest":"{\"env\":[{\"name\":\"TWO\",\"value\":\"1\"}],\"rollout\":{\"probation\":\"0s\"},\"runtime\":\"python312\"}","name":"prices","ref":"refs/heads/main","repository":{"baseDir":"functions/prices","reference":"a589077ea8a184269aa902925e82ec7965b8d29a","rollOn":"sourceChange","url":"http://127.0.0.77/shop/functions.git"},"setName":"shop"}'
  creationTimestamp: '2027-01-02T10:53:31Z'
  generation: 2
  labels:
    gitfn.dev/set: shop
  name: prices
  namespace: released-2
  ownerReferences:
  - apiVersion: gitfn.dev/v1alpha1
    controller: true
    kind: FunctionSet
    name: shop
    uid: 3d16193e-1d04-472d-b44e-7ffea7a9b115
  uid: 26c56168-3077-41bc-b106-27b6055b6728
spec:
  env:
  - name: TWO
    value: '1'
  replicas: 1
  rollout:
    maxErrorPercent: 50
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: functions/prices
      reference: a589077ea8a184269aa902925e82ec7965b8d29a
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
status:
  baseDir: functions/prices
  commit: a589077ea8a184269aa902925e82ec7965b8d29a
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:53:32Z'
    message: Deployment prices is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:53:32Z'
    message: Serving commit a589077
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:32Z'
    message: Commit a589077 is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: functions/prices
    commit: a589077ea8a184269aa902925e82ec7965b8d29a
    latestCommit: a589077ea8a184269aa902925e82ec7965b8d29a
    reference: a589077ea8a184269aa902925e82ec7965b8d29a
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - prices-bundle-ad003533eea0b5ca
      sha256: e53d210715e4a1c09adc07396f32fda1282c691bedb20bd3a1f531b005ad8710
      size: 300
    commit: a589077ea8a184269aa902925e82ec7965b8d29a
    digest: fcff3e56a4e88a1c8de61934a56c530d8458a6a3557f869fc599c24d8e75e3d5
    installs: {}
    manifest: '{"env":[{"name":"TWO","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
    origin: 4d950fdefeed5e18
    servedAt: '2027-01-02T10:53:32Z'
    subject: Change the function
  - bundle:
      parts:
      - prices-bundle-242396440ce6d63f
      sha256: 6585954cbb05fb89f4d46ac5ec09e1201d678eafd68f3452cda08efb7d3c39f5
      size: 299
    commit: c8091c243208790a69b748adfad0081065f406a5
    digest: c7b9e30da1bfdcf13f943022a023adf312b583f34e968803f76bd4b39e8cbec4
    installs: {}
    manifest: '{"env":[{"name":"ONE","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
    origin: 4d950fdefeed5e18
    servedAt: '2027-01-02T10:53:31Z'
    subject: Change the function
  observedGeneration: 2
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=prices,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=26c56168-3077-41bc-b106-27b6055b6728
  reference: a589077ea8a184269aa902925e82ec7965b8d29a
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: 630ba192109576ec
      source: e10808d43975dc40
    latest:
      bundle:
        parts:
        - prices-bundle-ad003533eea0b5ca
        sha256: e53d210715e4a1c09adc07396f32fda1282c691bedb20bd3a1f531b005ad8710
        size: 300
      commit: a589077ea8a184269aa902925e82ec7965b8d29a
      digest: fcff3e56a4e88a1c8de61934a56c530d8458a6a3557f869fc599c24d8e75e3d5
      installs: {}
      manifest: '{"env":[{"name":"TWO","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
      origin: 4d950fdefeed5e18
      subject: Change the function
    source: 40c95c0cd0868da4
    target:
      bundle:
        parts:
        - prices-bundle-ad003533eea0b5ca
        sha256: e53d210715e4a1c09adc07396f32fda1282c691bedb20bd3a1f531b005ad8710
        size: 300
      commit: a589077ea8a184269aa902925e82ec7965b8d29a
      digest: fcff3e56a4e88a1c8de61934a56c530d8458a6a3557f869fc599c24d8e75e3d5
      installs: {}
      manifest: '{"env":[{"name":"TWO","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
      origin: 4d950fdefeed5e18
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations:
    gitfn.dev/membership: '{"files":"8b34520d4efb1613b72cf5f5b7ba6ead","formatVersion":1,"manifest":"{\"env\":[{\"name\":\"THREE\",\"value\":\"1\"}],\"rollout\":{\"probation\":\"0s\"},\"routes\":[{}],\"runtime\":\"python312\",\"sleepAfter\":\"10m\"}","name":"prices-pr-1","preview":1,"ref":"refs/pull/1/head","repository":{"baseDir":"functions/prices","reference":"e93a73d444a4e03062dbad3a994f2c05d2bd07f8","rollOn":"sourceChange","url":"http://127.0.0.77/shop/functions.git"},"setName":"shop"}'
  creationTimestamp: '2027-01-02T10:54:01Z'
  generation: 1
  labels:
    gitfn.dev/preview: '1'
    gitfn.dev/set: shop
  name: prices-pr-1
  namespace: released-2
  ownerReferences:
  - apiVersion: gitfn.dev/v1alpha1
    controller: true
    kind: FunctionSet
    name: shop
    uid: 3d16193e-1d04-472d-b44e-7ffea7a9b115
  uid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
spec:
  env:
  - name: THREE
    value: '1'
  replicas: 1
  rollout:
    maxErrorPercent: 50
    probation: 0s
  routes:
  - {}
  runtime: python312
  sleepAfter: 10m
  source:
    gitRepository:
      baseDir: functions/prices
      reference: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
status:
  baseDir: functions/prices
  commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
  conditions:
  - lastTransitionTime: '2027-01-02T10:54:01Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:54:01Z'
    message: Deployment prices-pr-1 is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:54:01Z'
    message: Serving commit e93a73d
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:54:01Z'
    message: Commit e93a73d is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: functions/prices
    commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
    latestCommit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
    reference: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - prices-pr-1-bundle-c8bc04e3fee59dec
      sha256: 811fb58d7a0c0e88d6edddbd73fbe524aef74e73e7ae1c1dc807c16339249b51
      size: 302
    commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
    digest: 70157c79f2079229e47d18ec29059edb565fe09d928ee3aee8e1ec8dcf2c138d
    installs: {}
    manifest: '{"env":[{"name":"THREE","value":"1"}],"rollout":{"probation":"0s"},"routes":[{}],"runtime":"python312","sleepAfter":"10m"}'
    origin: 4d950fdefeed5e18
    servedAt: '2027-01-02T10:54:01Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=prices-pr-1,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  reference: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: 630ba192109576ec
      source: e10808d43975dc40
    latest:
      bundle:
        parts:
        - prices-pr-1-bundle-c8bc04e3fee59dec
        sha256: 811fb58d7a0c0e88d6edddbd73fbe524aef74e73e7ae1c1dc807c16339249b51
        size: 302
      commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
      digest: 70157c79f2079229e47d18ec29059edb565fe09d928ee3aee8e1ec8dcf2c138d
      installs: {}
      manifest: '{"env":[{"name":"THREE","value":"1"}],"rollout":{"probation":"0s"},"routes":[{}],"runtime":"python312","sleepAfter":"10m"}'
      origin: 4d950fdefeed5e18
      subject: Change the function
    source: d956134e87fca165
    target:
      bundle:
        parts:
        - prices-pr-1-bundle-c8bc04e3fee59dec
        sha256: 811fb58d7a0c0e88d6edddbd73fbe524aef74e73e7ae1c1dc807c16339249b51
        size: 302
      commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
      digest: 70157c79f2079229e47d18ec29059edb565fe09d928ee3aee8e1ec8dcf2c138d
      installs: {}
      manifest: '{"env":[{"name":"THREE","value":"1"}],"rollout":{"probation":"0s"},"routes":[{}],"runtime":"python312","sleepAfter":"10m"}'
      origin: 4d950fdefeed5e18
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
  url: http://prices-pr-1.released-2.fn.test
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:53:26Z'
  generation: 1
  name: sleeper
  namespace: released-2
  uid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
spec:
  replicas: 1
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
status:
  baseDir: sleeper
  commit: 5ae6f084685c9a4fed1cf444d5dedef8fd674652
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:26Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:53:26Z'
    message: Commit 5ae6f08 is asleep, and starts with the next call
    reason: Asleep
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:53:26Z'
    message: Commit 5ae6f08 is asleep, and starts with the next call
    reason: Asleep
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:27Z'
    message: Commit 5ae6f08 stayed up, and is still to be judged on its first 20 calls
    reason: TooFewCalls
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: sleeper
    commit: 5ae6f084685c9a4fed1cf444d5dedef8fd674652
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - sleeper-bundle-404552cf8b87c7bf
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: 5ae6f084685c9a4fed1cf444d5dedef8fd674652
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: 0199889e84527424
    servedAt: '2027-01-02T10:53:26Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=sleeper,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  reference: main
  rollout:
    formatVersion: 1
    inUse:
      rest: 0b3e3fa8c92bcfdd
      source: 89c4b04945e47745
    latest:
      bundle:
        parts:
        - sleeper-bundle-404552cf8b87c7bf
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: 0199889e84527424
      subject: Change the function
    source: 4db61be3bb7c92f6
    target:
      bundle:
        parts:
        - sleeper-bundle-404552cf8b87c7bf
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      commit: 5ae6f084685c9a4fed1cf444d5dedef8fd674652
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: 0199889e84527424
      subject: Change the function
    untried:
    - 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:45Z'
  generation: 1
  name: stale
  namespace: released-2
  uid: 29736015-569e-4834-886b-15a039bed1df
spec:
  replicas: 1
  rollout:
    probation: 0s
  runtime: python312
  serviceAccountName: functions
  source:
    gitRepository:
      baseDir: stale
      interval: 1s
      reference: main
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
status:
  baseDir: stale
  commit: fe18e35a64ae898de9fe756428b21232a5e4abdb
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:45Z'
    message: 'Warning: Function configured, but uv.lock is out of date, so its versions are kept only where they still fit; run `uv lock` and commit it'
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:47Z'
    message: Deployment stale is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:47Z'
    message: Serving commit fe18e35
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:46Z'
    message: Commit fe18e35 is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: stale
    commit: fe18e35a64ae898de9fe756428b21232a5e4abdb
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - stale-bundle-f6d18da0c0b1c6c3
      sha256: f0b5aacb7ccd9168e4a6137d0895dde73a9c9f28f0e12688cd654465e5b98f48
      size: 297
    commit: fe18e35a64ae898de9fe756428b21232a5e4abdb
    dependencies:
      python: 1cc7c221020404531292b839e42fcacc4e4f1f16c8dd59630f1b3bf7b27c867c
    digest: 3bedbadf48f3e2b326c42b5a31c4f297e87276d49a710b82208dbcb2979fbcc0
    installs:
      python:
        file: uv.lock
        installer: uv
        isStale: true
        members:
        - ''
        wants:
          requires-python: '>=3.11'
        warnings:
        - uv.lock is out of date, so its versions are kept only where they still fit; run `uv lock` and commit it
    origin: 49cccb622cde8bf4
    servedAt: '2027-01-02T10:52:46Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=stale,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=29736015-569e-4834-886b-15a039bed1df
  reference: main
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: e554e96c1b26538f
      source: 4643691e87a73078
    latest:
      bundle:
        parts:
        - stale-bundle-f6d18da0c0b1c6c3
        sha256: f0b5aacb7ccd9168e4a6137d0895dde73a9c9f28f0e12688cd654465e5b98f48
        size: 297
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      dependencies:
        python: 1cc7c221020404531292b839e42fcacc4e4f1f16c8dd59630f1b3bf7b27c867c
      digest: 3bedbadf48f3e2b326c42b5a31c4f297e87276d49a710b82208dbcb2979fbcc0
      installs:
        python:
          file: uv.lock
          installer: uv
          isStale: true
          members:
          - ''
          wants:
            requires-python: '>=3.11'
          warnings:
          - uv.lock is out of date, so its versions are kept only where they still fit; run `uv lock` and commit it
      origin: 49cccb622cde8bf4
      subject: Change the function
    source: 2414ba8cba3d9391
    target:
      bundle:
        parts:
        - stale-bundle-f6d18da0c0b1c6c3
        sha256: f0b5aacb7ccd9168e4a6137d0895dde73a9c9f28f0e12688cd654465e5b98f48
        size: 297
      commit: fe18e35a64ae898de9fe756428b21232a5e4abdb
      dependencies:
        python: 1cc7c221020404531292b839e42fcacc4e4f1f16c8dd59630f1b3bf7b27c867c
      digest: 3bedbadf48f3e2b326c42b5a31c4f297e87276d49a710b82208dbcb2979fbcc0
      installs:
        python:
          file: uv.lock
          installer: uv
          isStale: true
          members:
          - ''
          wants:
            requires-python: '>=3.11'
          warnings:
          - uv.lock is out of date, so its versions are kept only where they still fit; run `uv lock` and commit it
      origin: 49cccb622cde8bf4
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  annotations:
    gitfn.dev/membership: '{"files":"955186c7a459d4fdd27d46535710ec3a","formatVersion":1,"manifest":"{\"env\":[{\"name\":\"ONE\",\"value\":\"1\"}],\"rollout\":{\"probation\":\"0s\"},\"runtime\":\"python312\"}","name":"tax","ref":"refs/heads/main","repository":{"baseDir":"functions/tax","reference":"c8091c243208790a69b748adfad0081065f406a5","rollOn":"sourceChange","url":"http://127.0.0.77/shop/functions.git"},"setName":"shop"}'
  creationTimestamp: '2027-01-02T10:53:31Z'
  generation: 1
  labels:
    gitfn.dev/set: shop
  name: tax
  namespace: released-2
  ownerReferences:
  - apiVersion: gitfn.dev/v1alpha1
    controller: true
    kind: FunctionSet
    name: shop
    uid: 3d16193e-1d04-472d-b44e-7ffea7a9b115
  uid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
spec:
  env:
  - name: ONE
    value: '1'
  replicas: 1
  rollout:
    maxErrorPercent: 50
    probation: 0s
  runtime: python312
  source:
    gitRepository:
      baseDir: functions/tax
      reference: c8091c243208790a69b748adfad0081065f406a5
      rollOn: sourceChange
      url: http://127.0.0.77/shop/functions.git
status:
  baseDir: functions/tax
  commit: c8091c243208790a69b748adfad0081065f406a5
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: Deployment tax is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: Serving commit c8091c2
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    message: Commit c8091c2 is taken on trust
    reason: ProbationOff
    status: 'True'
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: functions/tax
    commit: c8091c243208790a69b748adfad0081065f406a5
    latestCommit: c8091c243208790a69b748adfad0081065f406a5
    reference: c8091c243208790a69b748adfad0081065f406a5
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - tax-bundle-39d9252a17c6f35c
      sha256: 7e413f0733c6b0879c3340ff7de7f8734a70ecf701dfd3a08f9f5916a7462551
      size: 298
    commit: c8091c243208790a69b748adfad0081065f406a5
    digest: 4d9ab3386dd2f530701e2e0626530a80cdb707b6dcda6d1336f1579336224238
    installs: {}
    manifest: '{"env":[{"name":"ONE","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
    origin: 1a204280146aaa39
    servedAt: '2027-01-02T10:53:31Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=tax,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  reference: c8091c243208790a69b748adfad0081065f406a5
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: 630ba192109576ec
      source: e10808d43975dc40
    latest:
      bundle:
        parts:
        - tax-bundle-39d9252a17c6f35c
        sha256: 7e413f0733c6b0879c3340ff7de7f8734a70ecf701dfd3a08f9f5916a7462551
        size: 298
      commit: c8091c243208790a69b748adfad0081065f406a5
      digest: 4d9ab3386dd2f530701e2e0626530a80cdb707b6dcda6d1336f1579336224238
      installs: {}
      manifest: '{"env":[{"name":"ONE","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
      origin: 1a204280146aaa39
      subject: Change the function
    source: 3644af800a47ed34
    target:
      bundle:
        parts:
        - tax-bundle-39d9252a17c6f35c
        sha256: 7e413f0733c6b0879c3340ff7de7f8734a70ecf701dfd3a08f9f5916a7462551
        size: 298
      commit: c8091c243208790a69b748adfad0081065f406a5
      digest: 4d9ab3386dd2f530701e2e0626530a80cdb707b6dcda6d1336f1579336224238
      installs: {}
      manifest: '{"env":[{"name":"ONE","value":"1"}],"rollout":{"probation":"0s"},"runtime":"python312"}'
      origin: 1a204280146aaa39
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:54:02Z'
  generation: 1
  name: tested
  namespace: released-2
  uid: aac2b466-b2a3-40b2-8e72-38f139f817c2
spec:
  replicas: 1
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
status:
  baseDir: tested
  commit: 08995c4caecfb093eb4b846d3d2cecf30cba15cd
  conditions:
  - lastTransitionTime: '2027-01-02T10:54:02Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:54:02Z'
    message: Deployment tested is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:54:03Z'
    message: Commit 3d422f5 is taking its smoke tests
    reason: Progressing
    status: Unknown
    type: Ready
  - lastTransitionTime: '2027-01-02T10:54:03Z'
    message: Probation starts with the first ready replica
    reason: Progressing
    status: Unknown
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: tested
    commit: 08995c4caecfb093eb4b846d3d2cecf30cba15cd
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - tested-bundle-1a08dcc60abcc713
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: 08995c4caecfb093eb4b846d3d2cecf30cba15cd
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: 2f161c70a378e5c0
    servedAt: '2027-01-02T10:54:02Z'
    subject: Change the function
  observedGeneration: 1
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=tested,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=aac2b466-b2a3-40b2-8e72-38f139f817c2
  reference: main
  replicas: 1
  rollout:
    candidate:
      bundle:
        parts:
        - tested-bundle-2ff4f43d47a87222
        sha256: 5c225c6ee07b18683f942db778dd7d3746dc467a667bc330303205ce15622614
        size: 188
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: a98ccff77ef4e1b8d534f80facac7fd31975f2a503bdcd3c9336da6592a9cab7
      installs: {}
      origin: 2f161c70a378e5c0
      subject: Change the function
    formatVersion: 1
    inUse:
      rest: e1305b434caf006e
      source: 17169b2696ed2aec
    latest:
      bundle:
        parts:
        - tested-bundle-2ff4f43d47a87222
        sha256: 5c225c6ee07b18683f942db778dd7d3746dc467a667bc330303205ce15622614
        size: 188
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: a98ccff77ef4e1b8d534f80facac7fd31975f2a503bdcd3c9336da6592a9cab7
      installs: {}
      origin: 2f161c70a378e5c0
      subject: Change the function
    rollingSince: '2027-01-02T10:54:03.466Z'
    source: 02b7f3d50b818717
    target:
      bundle:
        parts:
        - tested-bundle-1a08dcc60abcc713
        sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
        size: 128
      commit: 08995c4caecfb093eb4b846d3d2cecf30cba15cd
      digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
      installs: {}
      origin: 2f161c70a378e5c0
      subject: Change the function
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  creationTimestamp: '2027-01-02T10:52:52Z'
  generation: 2
  name: watched
  namespace: released-2
  uid: 0f815089-167a-4960-9eda-a2f4cb7b925c
spec:
  replicas: 1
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
status:
  baseDir: watched
  commit: 8e543f0b36867d01560846000e195cfe8e97fb4a
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:52Z'
    message: Function configured
    reason: FunctionSpecValidated
    status: 'True'
    type: ConfigurationReady
  - lastTransitionTime: '2027-01-02T10:52:54Z'
    message: Deployment watched is ready
    reason: DeploymentReady
    status: 'True'
    type: Running
  - lastTransitionTime: '2027-01-02T10:52:54Z'
    message: Serving commit 8e543f0
    reason: Serving
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T10:52:53Z'
    message: Commit 8e543f0 is on probation for 24h
    reason: OnProbation
    status: Unknown
    type: Proven
  containerSecurityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop:
      - ALL
    privileged: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
  functionResourceProfile: default
  gitRepository:
    baseDir: watched
    commit: 8e543f0b36867d01560846000e195cfe8e97fb4a
    latestCommit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
    reference: main
    url: http://127.0.0.77/shop/functions.git
  history:
  - bundle:
      parts:
      - watched-bundle-947c5de71f492095
      sha256: a2c41ced7f8c386a936d31a86be91e31d719159baebee00bf877ce71f4677d3b
      size: 128
    commit: 8e543f0b36867d01560846000e195cfe8e97fb4a
    digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
    installs: {}
    origin: 4508e62c4d0bcbc5
    servedAt: '2027-01-02T10:52:54Z'
    subject: Change the function
  - bundle:
      parts:
      - watched-bundle-2eb9a7462fe9188f
      sha256: 04c244e42a205fd4a962bddcec4aec1b7ea6d0e6fad634ee5e974fae7cb386c4
      size: 128
    commit: 052590f6ce3ceb0332ac81b0cdb70768a6d6b127
    digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
    installs: {}
    origin: 4508e62c4d0bcbc5
    servedAt: '2027-01-02T10:52:53Z'
    subject: Change the function
  observedGeneration: 2
  podSecurityContext:
    fsGroup: 1000
    runAsGroup: 1000
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
    supplementalGroups:
    - 1000
  podSelector: serverless.kyma-project.io/function-name=watched,serverless.kyma-project.io/managed-by=function-controller,serverless.kyma-project.io/resource=deployment,serverless.kyma-project.io/uuid=0f815089-167a-4960-9eda-a2f4cb7b925c
  reference: main
  replicas: 1
  rollout:
    formatVersion: 1
    inUse:
      rest: d50b22424557a5f3
      source: 75790b7ebccd2ead
    latest:
      bundle:
        parts:
        - watched-bundle-947c5de71f492095
        sha256: a2c41ced7f8c386a936d31a86be91e31d719159baebee00bf877ce71f4677d3b
        size: 128
      commit: 3d422f5e91cb3dd2d530a262920f36e409f4a3c7
      digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
      installs: {}
      origin: 4508e62c4d0bcbc5
      subject: Change the function
    probation:
      digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
      since: '2027-01-02T10:52:54.213Z'
    source: 86a322feddcc2eef
    target:
      bundle:
        parts:
        - watched-bundle-947c5de71f492095
        sha256: a2c41ced7f8c386a936d31a86be91e31d719159baebee00bf877ce71f4677d3b
        size: 128
      commit: 8e543f0b36867d01560846000e195cfe8e97fb4a
      digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
      installs: {}
      origin: 4508e62c4d0bcbc5
      subject: Change the function
    unproven:
    - 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
  runtime: python312
  runtimeImage: localhost/gitfn-python312:0.1.0
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:54Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: alarmed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  name: alarmed-bundle-18d9558ce480cc09
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: alarmed
    uid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  uid: 88606c5f-e12e-45aa-bd4c-f98cf1a7962f
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTmCDRY3NzM3Y1AwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERYmZxakKYYk5pamuRUX5RVwD7dxRMApGwSgYBVQCAJeLG3wACAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:55Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: alarmed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  name: alarmed-bundle-42f04a5c0df1f5a9
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: alarmed
    uid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  uid: 5e563d57-e64e-4d69-8d06-8396e8e40be8
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImQ1MGIyMjQyNDU1N2E1ZjMiLCAic291cmNlIjogImU2OTY2ZjAwN2Q3YTJmM2UifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsiYWxhcm1lZC1idW5kbGUtNDJmMDRhNWMwZGYxZjVhOSJdLCAic2hhMjU2IjogIjI4NTkyZjE0ZGRiMmZiZjU1Y2UzMjkyYmM1OGY0MmFlMTBjYmJhOTcwOTM2Y2YwMzM2Y2U2ZGY1NjZmYjE3ZjYiLCAic2l6ZSI6IDEzMn0sICJjb21taXQiOiAiNjM4ZDZiNWI1ZTBjZTcwY2ZmYmNjZjNmMWJkMWI3NmM1ZGI2OTg5OSIsICJkaWdlc3QiOiAiN2RkZDQxMjE0MjQ1NzE2Nzk1NTAxNTgwNTM0MmYwNTlmZWU3OGI4NTgxNGYwOWQzN2FmZjJiNzQxMzQ4NzkxMiIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjBhNWQyMTljOTFkYTA1MjAiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJyb2xsaW5nU2luY2UiOiAiMjAyNy0wMS0wMlQxMDo1Mjo1NS40NDhaIiwgInNvdXJjZSI6ICJhZjg0OWFhNTlmODUxNTVmIiwgInRhcmdldCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsiYWxhcm1lZC1idW5kbGUtNDJmMDRhNWMwZGYxZjVhOSJdLCAic2hhMjU2IjogIjI4NTkyZjE0ZGRiMmZiZjU1Y2UzMjkyYmM1OGY0MmFlMTBjYmJhOTcwOTM2Y2YwMzM2Y2U2ZGY1NjZmYjE3ZjYiLCAic2l6ZSI6IDEzMn0sICJjb21taXQiOiAiNjM4ZDZiNWI1ZTBjZTcwY2ZmYmNjZjNmMWJkMWI3NmM1ZGI2OTg5OSIsICJkaWdlc3QiOiAiN2RkZDQxMjE0MjQ1NzE2Nzk1NTAxNTgwNTM0MmYwNTlmZWU3OGI4NTgxNGYwOWQzN2FmZjJiNzQxMzQ4NzkxMiIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjBhNWQyMTljOTFkYTA1MjAiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJ1bnByb3ZlbiI6IFsiN2RkZDQxMjE0MjQ1NzE2Nzk1NTAxNTgwNTM0MmYwNTlmZWU3OGI4NTgxNGYwOWQzN2FmZjJiNzQxMzQ4NzkxMiJdfSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJhbGFybWVkLWJ1bmRsZS00MmYwNGE1YzBkZjFmNWE5Il0sICJzaGEyNTYiOiAiMjg1OTJmMTRkZGIyZmJmNTVjZTMyOTJiYzU4ZjQyYWUxMGNiYmE5NzA5MzZjZjAzMzZjZTZkZjU2NmZiMTdmNiIsICJzaXplIjogMTMyfSwgImNvbW1pdCI6ICI2MzhkNmI1YjVlMGNlNzBjZmZiY2NmM2YxYmQxYjc2YzVkYjY5ODk5IiwgImRpZ2VzdCI6ICI3ZGRkNDEyMTQyNDU3MTY3OTU1MDE1ODA1MzQyZjA1OWZlZTc4Yjg1ODE0ZjA5ZDM3YWZmMmI3NDEzNDg3OTEyIiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiMGE1ZDIxOWM5MWRhMDUyMCIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjU1WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgeyJidW5kbGUiOiB7InBhcnRzIjogWyJhbGFybWVkLWJ1bmRsZS0xOGQ5NTU4Y2U0ODBjYzA5Il0sICJzaGEyNTYiOiAiMDRjMjQ0ZTQyYTIwNWZkNGE5NjJiZGRjZWM0YWVjMWI3ZWE2ZDBlNmZhZDYzNGVlNWU5NzRmYWU3Y2IzODZjNCIsICJzaXplIjogMTI4fSwgImNvbW1pdCI6ICJmMDg1NjczNWYwN2YyN2VjMzY2YzhmYzBmNGE5MGIwNWU1Y2MyYTQzIiwgImRpZ2VzdCI6ICIxZTk3ZDQ2NTUzNGNkMTIxNmI5NmVlOGMyZDkyYmQ2NjFjNmZhOTUxYzhmYWIxMTVhZWNmYmVjMTgyMjRmZGE3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiMGE1ZDIxOWM5MWRhMDUyMCIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjU0WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:55Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: fa87567221cce931
    serverless.kyma-project.io/function-name: alarmed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  name: alarmed-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: alarmed
    uid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  uid: 1a0233fa-0ee3-40aa-88fc-9c3b298c958e
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  token: Q0FOQVJZLXRva2Vu
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:42Z'
  name: api
  namespace: released-2
  uid: d49aea31-9ecb-4b98-91ff-54b844acb611
type: Opaque
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:30Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: events
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  name: events-bundle-4d097980675c51f9
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: events
    uid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  uid: 14310c04-45ea-4166-8680-f40b1e9a2d39
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogIjhhZjg1Y2EyY2ZlYzY1M2QiLCAic291cmNlIjogIjQ4ZGQzZjM5OTU0MWQzMDcifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsiZXZlbnRzLWJ1bmRsZS00ZDA5Nzk4MDY3NWM1MWY5Il0sICJzaGEyNTYiOiAiMDRjMjQ0ZTQyYTIwNWZkNGE5NjJiZGRjZWM0YWVjMWI3ZWE2ZDBlNmZhZDYzNGVlNWU5NzRmYWU3Y2IzODZjNCIsICJzaXplIjogMTI4fSwgImRpZ2VzdCI6ICIxZTk3ZDQ2NTUzNGNkMTIxNmI5NmVlOGMyZDkyYmQ2NjFjNmZhOTUxYzhmYWIxMTVhZWNmYmVjMTgyMjRmZGE3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiaW5saW5lIn0sICJ0YXJnZXQiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbImV2ZW50cy1idW5kbGUtNGQwOTc5ODA2NzVjNTFmOSJdLCAic2hhMjU2IjogIjA0YzI0NGU0MmEyMDVmZDRhOTYyYmRkY2VjNGFlYzFiN2VhNmQwZTZmYWQ2MzRlZTVlOTc0ZmFlN2NiMzg2YzQiLCAic2l6ZSI6IDEyOH0sICJkaWdlc3QiOiAiMWU5N2Q0NjU1MzRjZDEyMTZiOTZlZThjMmQ5MmJkNjYxYzZmYTk1MWM4ZmFiMTE1YWVjZmJlYzE4MjI0ZmRhNyIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogImlubGluZSJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJldmVudHMtYnVuZGxlLTRkMDk3OTgwNjc1YzUxZjkiXSwgInNoYTI1NiI6ICIwNGMyNDRlNDJhMjA1ZmQ0YTk2MmJkZGNlYzRhZWMxYjdlYTZkMGU2ZmFkNjM0ZWU1ZTk3NGZhZTdjYjM4NmM0IiwgInNpemUiOiAxMjh9LCAiZGlnZXN0IjogIjFlOTdkNDY1NTM0Y2QxMjE2Yjk2ZWU4YzJkOTJiZDY2MWM2ZmE5NTFjOGZhYjExNWFlY2ZiZWMxODIyNGZkYTciLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICJpbmxpbmUiLCAic2VydmVkQXQiOiAiMjAyNy0wMS0wMlQxMDo1MzozMFoifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 3322d299b3cf8b22
    serverless.kyma-project.io/function-name: events
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  name: events-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: events
    uid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  uid: 154890de-8e3c-4c5b-a379-ae70e321c929
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBsRGCDRY3NzMzZ1AwoJ2TEKC0uCSxSEGBHlYNRsCVkpqmkJuYmaeRWpaaV6KjkJyfV5JaUWLFNdAuGwWjYBSMglFASwAAeGyTwAAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:51Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  name: failed-bundle-960a8a250a41157e
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failed
    uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  uid: 768dfe2f-c0d2-45c9-8a63-f4e6ffc4e38f
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:50Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  name: failed-bundle-d276b3d5a5601118
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failed
    uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  uid: 0826edd1-897d-4dc9-8cb4-b16929a18ac5
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyZXZpc2lvbiI6ICJmYTA1N2EyYzkzN2FlNTZjMmUxYmRjM2VlYTgxY2VlODhmNjhkYjdkIiwgInBvZCI6ICJmYWlsZWQtODRmNWI3ODZmOS1uZzg0cyIsICJjb250YWluZXIiOiAiZnVuY3Rpb24iLCAiYXQiOiAiMjAyNy0wMS0wMlQxMDo1Mjo1MVoiLCAidGV4dCI6ICJoYW5kbGVyLnB5OjI6IFN5bnRheEVycm9yOiAnKCcgd2FzIG5ldmVyIGNsb3NlZCJ9
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:51Z'
  labels:
    gitfn.dev/output: '1'
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  name: failed-output
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failed
    uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  uid: 35dc240b-7da9-42c7-b240-e1f34cef2490
type: gitfn.dev/output
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmYWlsZWQiOiB7ImF0dGVtcHQiOiAiZDI1M2E1Y2JjZjdlMWRkYSIsICJtZXNzYWdlIjogImhhbmRsZXIucHk6MjogU3ludGF4RXJyb3I6ICcoJyB3YXMgbmV2ZXIgY2xvc2VkIiwgInJlYXNvbiI6ICJIYW5kbGVyRmFpbGVkIiwgInJldmlzaW9uIjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWlsZWQtYnVuZGxlLTk2MGE4YTI1MGE0MTE1N2UiXSwgInNoYTI1NiI6ICI3YmE4YmQxM2VmZjVmNWNhZGQ2OWI1MTU5NmYwZmQxNGM0NTZkZWVlMWM3NDgyNTE1MDdiNGZiZjFlZjQ2MDAyIiwgInNpemUiOiAxMTN9LCAiY29tbWl0IjogImZhMDU3YTJjOTM3YWU1NmMyZTFiZGMzZWVhODFjZWU4OGY2OGRiN2QiLCAiZGlnZXN0IjogIjM4Y2RjOWVhYmFkZTQ1Zjg2YzdiNjgxYTVjMjE4MTI2Nzc2YmJiNTViMmVhMWI4OTNiZWI3YzAxYzJjMjQ1ZTgiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICJlYTZhNTBlOTFiZWU3NmQ0IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImZvcm1hdFZlcnNpb24iOiAxLCAiaW5Vc2UiOiB7InJlc3QiOiAiNmFjYzVlNjM2Zjk4MWRjZSIsICJzb3VyY2UiOiAiMWY1NzA4MmFjNTFkNzI5OSJ9LCAibGF0ZXN0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWlsZWQtYnVuZGxlLTk2MGE4YTI1MGE0MTE1N2UiXSwgInNoYTI1NiI6ICI3YmE4YmQxM2VmZjVmNWNhZGQ2OWI1MTU5NmYwZmQxNGM0NTZkZWVlMWM3NDgyNTE1MDdiNGZiZjFlZjQ2MDAyIiwgInNpemUiOiAxMTN9LCAiY29tbWl0IjogImZhMDU3YTJjOTM3YWU1NmMyZTFiZGMzZWVhODFjZWU4OGY2OGRiN2QiLCAiZGlnZXN0IjogIjM4Y2RjOWVhYmFkZTQ1Zjg2YzdiNjgxYTVjMjE4MTI2Nzc2YmJiNTViMmVhMWI4OTNiZWI3YzAxYzJjMjQ1ZTgiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICJlYTZhNTBlOTFiZWU3NmQ0IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAic291cmNlIjogImZjYzlhNjFiY2NjMzJlOGIiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWlsZWQtYnVuZGxlLWQyNzZiM2Q1YTU2MDExMTgiXSwgInNoYTI1NiI6ICIwNGMyNDRlNDJhMjA1ZmQ0YTk2MmJkZGNlYzRhZWMxYjdlYTZkMGU2ZmFkNjM0ZWU1ZTk3NGZhZTdjYjM4NmM0IiwgInNpemUiOiAxMjh9LCAiY29tbWl0IjogIjlmM2Y4Mjc5N2FlNDAyOTZlZmVkZGY2MzUzY2E5ZDA5YTUzMzc2MzQiLCAiZGlnZXN0IjogIjFlOTdkNDY1NTM0Y2QxMjE2Yjk2ZWU4YzJkOTJiZDY2MWM2ZmE5NTFjOGZhYjExNWFlY2ZiZWMxODIyNGZkYTciLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICJlYTZhNTBlOTFiZWU3NmQ0IiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTI6NTBaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWlsZWQtYnVuZGxlLWQyNzZiM2Q1YTU2MDExMTgiXSwgInNoYTI1NiI6ICIwNGMyNDRlNDJhMjA1ZmQ0YTk2MmJkZGNlYzRhZWMxYjdlYTZkMGU2ZmFkNjM0ZWU1ZTk3NGZhZTdjYjM4NmM0IiwgInNpemUiOiAxMjh9LCAiY29tbWl0IjogIjlmM2Y4Mjc5N2FlNDAyOTZlZmVkZGY2MzUzY2E5ZDA5YTUzMzc2MzQiLCAiZGlnZXN0IjogIjFlOTdkNDY1NTM0Y2QxMjE2Yjk2ZWU4YzJkOTJiZDY2MWM2ZmE5NTFjOGZhYjExNWFlY2ZiZWMxODIyNGZkYTciLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICJlYTZhNTBlOTFiZWU3NmQ0IiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTI6NTBaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9XX0=
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:50Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 34205aaa1f31ceb4
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  name: failed-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failed
    uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  uid: 89ab41fb-c5e0-4eb0-9c7f-dce192dd3bd4
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTmCDRY3NzM3Y1AwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERYmZxakKYYk5pamuRUX5RVwD7dxRMApGwSgYBVQCAJeLG3wACAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:00Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  name: failing-bundle-1634138ad1b367d0
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failing
    uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  uid: 5bf2459a-886a-4c4c-a4e0-25f4b4605fbc
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:58Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  name: failing-bundle-4c5c18862553d853
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failing
    uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  uid: 7c38ff37-8aef-42de-a5c3-c00ae008b3c8
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyZXZpc2lvbiI6ICI0OTRiYzBmZTUxYWFkZTlmNjIxZDI3YzRlYmY4MjNmYjg2ZTFhYWU3IiwgInBvZCI6ICJmYWlsaW5nLTU5ZDk4NjZjODUtZ2Y0OHciLCAiY29udGFpbmVyIjogImZ1bmN0aW9uIiwgImF0IjogIjIwMjctMDEtMDJUMTA6NTM6MDRaIiwgInRleHQiOiAiIn0=
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:04Z'
  labels:
    gitfn.dev/output: '1'
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  name: failing-output
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failing
    uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  uid: 5c34831d-10e7-4b06-bb47-cece0111c0f4
type: gitfn.dev/output
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmYWlsZWQiOiB7ImF0dGVtcHQiOiAiMGY0NTAwYjFjNTY4N2QxMCIsICJtZXNzYWdlIjogIjIxIG9mIDIxIGNhbGxzIGZhaWxlZCwgd2hpY2ggaXMgb3ZlciA1MCU7IHRoZSBsYXN0IGV4Y2VwdGlvbiB3YXMgVmFsdWVFcnJvciBhdCBoYW5kbGVyLnB5OjIiLCAicmVhc29uIjogIkNhbGxzRmFpbGluZyIsICJyZXZpc2lvbiI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsiZmFpbGluZy1idW5kbGUtMTYzNDEzOGFkMWIzNjdkMCJdLCAic2hhMjU2IjogIjI4NTkyZjE0ZGRiMmZiZjU1Y2UzMjkyYmM1OGY0MmFlMTBjYmJhOTcwOTM2Y2YwMzM2Y2U2ZGY1NjZmYjE3ZjYiLCAic2l6ZSI6IDEzMn0sICJjb21taXQiOiAiNDk0YmMwZmU1MWFhZGU5ZjYyMWQyN2M0ZWJmODIzZmI4NmUxYWFlNyIsICJkaWdlc3QiOiAiN2RkZDQxMjE0MjQ1NzE2Nzk1NTAxNTgwNTM0MmYwNTlmZWU3OGI4NTgxNGYwOWQzN2FmZjJiNzQxMzQ4NzkxMiIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogImMzYjU2ZTAwNzI2NzA0MmIiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJ0b29rVHJhZmZpYyI6IHRydWV9LCAiZm9ybWF0VmVyc2lvbiI6IDEsICJpblVzZSI6IHsicmVzdCI6ICJhYjY4Yjc3YmU3YzNkODJkIiwgInNvdXJjZSI6ICIzNTM3Y2EwZjZjMzA3OTNiIn0sICJsYXRlc3QiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbImZhaWxpbmctYnVuZGxlLTE2MzQxMzhhZDFiMzY3ZDAiXSwgInNoYTI1NiI6ICIyODU5MmYxNGRkYjJmYmY1NWNlMzI5MmJjNThmNDJhZTEwY2JiYTk3MDkzNmNmMDMzNmNlNmRmNTY2ZmIxN2Y2IiwgInNpemUiOiAxMzJ9LCAiY29tbWl0IjogIjQ5NGJjMGZlNTFhYWRlOWY2MjFkMjdjNGViZjgyM2ZiODZlMWFhZTciLCAiZGlnZXN0IjogIjdkZGQ0MTIxNDI0NTcxNjc5NTUwMTU4MDUzNDJmMDU5ZmVlNzhiODU4MTRmMDlkMzdhZmYyYjc0MTM0ODc5MTIiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICJjM2I1NmUwMDcyNjcwNDJiIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAic291cmNlIjogIjFmZjExMTcyM2M5YzlmOWIiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWlsaW5nLWJ1bmRsZS00YzVjMTg4NjI1NTNkODUzIl0sICJzaGEyNTYiOiAiMDRjMjQ0ZTQyYTIwNWZkNGE5NjJiZGRjZWM0YWVjMWI3ZWE2ZDBlNmZhZDYzNGVlNWU5NzRmYWU3Y2IzODZjNCIsICJzaXplIjogMTI4fSwgImNvbW1pdCI6ICIwMTY2MjI4MmJmZjgwYmUzYzBmYTliZWE5Y2U1YTcyMTdhNmU0ZDU5IiwgImRpZ2VzdCI6ICIxZTk3ZDQ2NTUzNGNkMTIxNmI5NmVlOGMyZDkyYmQ2NjFjNmZhOTUxYzhmYWIxMTVhZWNmYmVjMTgyMjRmZGE3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiYzNiNTZlMDA3MjY3MDQyYiIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjU5WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifX0sICJoaXN0b3J5IjogW3siYnVuZGxlIjogeyJwYXJ0cyI6IFsiZmFpbGluZy1idW5kbGUtNGM1YzE4ODYyNTUzZDg1MyJdLCAic2hhMjU2IjogIjA0YzI0NGU0MmEyMDVmZDRhOTYyYmRkY2VjNGFlYzFiN2VhNmQwZTZmYWQ2MzRlZTVlOTc0ZmFlN2NiMzg2YzQiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiMDE2NjIyODJiZmY4MGJlM2MwZmE5YmVhOWNlNWE3MjE3YTZlNGQ1OSIsICJkaWdlc3QiOiAiMWU5N2Q0NjU1MzRjZDEyMTZiOTZlZThjMmQ5MmJkNjYxYzZmYTk1MWM4ZmFiMTE1YWVjZmJlYzE4MjI0ZmRhNyIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogImMzYjU2ZTAwNzI2NzA0MmIiLCAic2VydmVkQXQiOiAiMjAyNy0wMS0wMlQxMDo1Mjo1OVoiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn1dfQ==
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:59Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: edd1bbb4d4d39162
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  name: failing-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failing
    uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  uid: 6aa5461f-7acf-4d16-aef1-a8a984b68aa6
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+3UwYrCMBAGYM95iiEXFbQkW60g6IuIh2w70oqdxGSq27ffrLsgeNlT1UO+y4Q/hwmEmdpQdUKfuX40GBUVi8WtRo9VqWV+P9/yVbH6GIEa7kl3XWDjAZ7R6h1VeIDWNDTBCxLPoLTE+MXTtYDII3eeYMxXOxavfmoyANc7b49Ycsa2PQ3T47/51/nD/GtV6CLN/zPs/r5/L8i0CBuQobZOigv60Fj6CbQUHs9d4zHMXc/1b7rd5JmOVxU6pAqpbDDEfCfNZ4ibRO7TvkiSJHln315+GykADAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:40Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: fallback
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  name: fallback-bundle-17b030706139f508
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: fallback
    uid: 07c524d1-24fc-4896-8567-43107d160c4f
  uid: 0762ca90-b66c-4d4c-9431-4c37d74802de
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:39Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: fallback
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  name: fallback-bundle-544c791f73c2710f
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: fallback
    uid: 07c524d1-24fc-4896-8567-43107d160c4f
  uid: 02bf3f26-6eda-411b-8fc5-a7013b54012d
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImU1NTRlOTZjMWIyNjUzOGYiLCAic291cmNlIjogImU5YTA2ZjRiNmYwZGJhMWMifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsiZmFsbGJhY2stYnVuZGxlLTE3YjAzMDcwNjEzOWY1MDgiXSwgInNoYTI1NiI6ICJhYTk5ZjNhYjkyNzQxMmQ3YTQ2NzIxYjcxOGZhNWY3ODZkODcyYjY3MWNhZmVmNjczOGU0YmU5ZjYwZmQ3MmYxIiwgInNpemUiOiAyMjh9LCAiY29tbWl0IjogIjg2MTQ2YzE2OTRjMDgwNTVhZTQ2M2Y2MDJmN2Q2NjdlMjQyMWE2ZDYiLCAiZGlnZXN0IjogIjg0NzQ1ZTFlMzZkNDM5NmYzMzgyZTZkODAxMDgzOTIxOGJiNDFlMzI0NWRlNDNkNjBlMmQ1Zjg1NjdlNWI0MTMiLCAiaW5zdGFsbHMiOiB7InB5dGhvbiI6IHsiaXNGYWxsYmFjayI6IHRydWUsICJ3YXJuaW5ncyI6IFsicHlwcm9qZWN0LnRvbWwgZG9lcyBub3QgaW5zdGFsbCwgc28gbm90aGluZyBpcyBpbnN0YWxsZWQsIGFzIGJlZm9yZTogdXYgcGlwIGluc3RhbGwgZmFpbGVkOiBlcnJvcjogTm8gc29sdXRpb24gZm91bmQgd2hlbiByZXNvbHZpbmcgZGVwZW5kZW5jaWVzXG4gIGNhdXNlOiBCZWNhdXNlIGFic2VudCB3YXMgbm90IGZvdW5kIGluIHRoZSBwYWNrYWdlIHJlZ2lzdHJ5IGFuZCBzaG9wIGRlcGVuZHMgb24gYWJzZW50LCB3ZSBjYW4gY29uY2x1ZGUgdGhhdCB5b3VyIHJlcXVpcmVtZW50cyBhcmUgdW5zYXRpc2ZpYWJsZS4iXX19LCAib3JpZ2luIjogImIwNDY4N2IxNGZmM2ZiZDMiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJzb3VyY2UiOiAiNmU3NzIzZTMyMmM4NjA2YiIsICJ0YXJnZXQiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbImZhbGxiYWNrLWJ1bmRsZS0xN2IwMzA3MDYxMzlmNTA4Il0sICJzaGEyNTYiOiAiYWE5OWYzYWI5Mjc0MTJkN2E0NjcyMWI3MThmYTVmNzg2ZDg3MmI2NzFjYWZlZjY3MzhlNGJlOWY2MGZkNzJmMSIsICJzaXplIjogMjI4fSwgImNvbW1pdCI6ICIwNzgzNzZhMGMzZmM4NmM3NTAzMjhmNjYxNzljZTdlYzdjNjQzNzEyIiwgImRpZ2VzdCI6ICI4NDc0NWUxZTM2ZDQzOTZmMzM4MmU2ZDgwMTA4MzkyMThiYjQxZTMyNDVkZTQzZDYwZTJkNWY4NTY3ZTViNDEzIiwgImluc3RhbGxzIjogeyJweXRob24iOiB7ImlzRmFsbGJhY2siOiB0cnVlLCAid2FybmluZ3MiOiBbInB5cHJvamVjdC50b21sIGRvZXMgbm90IGluc3RhbGwsIHNvIG5vdGhpbmcgaXMgaW5zdGFsbGVkLCBhcyBiZWZvcmU6IHV2IHBpcCBpbnN0YWxsIGZhaWxlZDogZXJyb3I6IE5vIHNvbHV0aW9uIGZvdW5kIHdoZW4gcmVzb2x2aW5nIGRlcGVuZGVuY2llc1xuICBjYXVzZTogQmVjYXVzZSBhYnNlbnQgd2FzIG5vdCBmb3VuZCBpbiB0aGUgcGFja2FnZSByZWdpc3RyeSBhbmQgc2hvcCBkZXBlbmRzIG9uIGFic2VudCwgd2UgY2FuIGNvbmNsdWRlIHRoYXQgeW91ciByZXF1aXJlbWVudHMgYXJlIHVuc2F0aXNmaWFibGUuIl19fSwgIm9yaWdpbiI6ICJiMDQ2ODdiMTRmZjNmYmQzIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWxsYmFjay1idW5kbGUtMTdiMDMwNzA2MTM5ZjUwOCJdLCAic2hhMjU2IjogImFhOTlmM2FiOTI3NDEyZDdhNDY3MjFiNzE4ZmE1Zjc4NmQ4NzJiNjcxY2FmZWY2NzM4ZTRiZTlmNjBmZDcyZjEiLCAic2l6ZSI6IDIyOH0sICJjb21taXQiOiAiMDc4Mzc2YTBjM2ZjODZjNzUwMzI4ZjY2MTc5Y2U3ZWM3YzY0MzcxMiIsICJkaWdlc3QiOiAiODQ3NDVlMWUzNmQ0Mzk2ZjMzODJlNmQ4MDEwODM5MjE4YmI0MWUzMjQ1ZGU0M2Q2MGUyZDVmODU2N2U1YjQxMyIsICJpbnN0YWxscyI6IHsicHl0aG9uIjogeyJpc0ZhbGxiYWNrIjogdHJ1ZSwgIndhcm5pbmdzIjogWyJweXByb2plY3QudG9tbCBkb2VzIG5vdCBpbnN0YWxsLCBzbyBub3RoaW5nIGlzIGluc3RhbGxlZCwgYXMgYmVmb3JlOiB1diBwaXAgaW5zdGFsbCBmYWlsZWQ6IGVycm9yOiBObyBzb2x1dGlvbiBmb3VuZCB3aGVuIHJlc29sdmluZyBkZXBlbmRlbmNpZXNcbiAgY2F1c2U6IEJlY2F1c2UgYWJzZW50IHdhcyBub3QgZm91bmQgaW4gdGhlIHBhY2thZ2UgcmVnaXN0cnkgYW5kIHNob3AgZGVwZW5kcyBvbiBhYnNlbnQsIHdlIGNhbiBjb25jbHVkZSB0aGF0IHlvdXIgcmVxdWlyZW1lbnRzIGFyZSB1bnNhdGlzZmlhYmxlLiJdfX0sICJvcmlnaW4iOiAiYjA0Njg3YjE0ZmYzZmJkMyIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjQxWiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgeyJidW5kbGUiOiB7InBhcnRzIjogWyJmYWxsYmFjay1idW5kbGUtNTQ0Yzc5MWY3M2MyNzEwZiJdLCAic2hhMjU2IjogIjA0YzI0NGU0MmEyMDVmZDRhOTYyYmRkY2VjNGFlYzFiN2VhNmQwZTZmYWQ2MzRlZTVlOTc0ZmFlN2NiMzg2YzQiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiY2ExMmZiNjI4ODQyMDZkMTMyN2IzMmI5YzgzZGEzMDViOTRkYzIwYiIsICJkaWdlc3QiOiAiMWU5N2Q0NjU1MzRjZDEyMTZiOTZlZThjMmQ5MmJkNjYxYzZmYTk1MWM4ZmFiMTE1YWVjZmJlYzE4MjI0ZmRhNyIsICJvcmlnaW4iOiAiYjA0Njg3YjE0ZmYzZmJkMyIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjM5WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:39Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 96f40c6477454b05
    serverless.kyma-project.io/function-name: fallback
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  name: fallback-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: fallback
    uid: 07c524d1-24fc-4896-8567-43107d160c4f
  uid: 9b62a2cb-878c-48a7-a36a-f84ffe0bd1d9
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:47Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: held
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  name: held-bundle-a88a291394b925fc
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: held
    uid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  uid: 53793778-c8be-46c7-860f-abcbee2c6e7b
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cuol5fnqXAPt1FEwCkbBKBgFVAQAqn8RSwAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:48Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: held
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  name: held-bundle-aac79be3662d69c3
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: held
    uid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  uid: 1cec617a-1a3c-44c7-bcaa-7564ef3e1750
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImhhbmRsZWRSb2xsYmFjayI6ICJkOWMzYzViM2JjZmM5M2JhYTgyMTc2ZDllZDBiY2M1NmE0ZWNlMjQ4IiwgImhvbGQiOiAiMWEzYzM5MWU0NDkzNzhkY2Q1ZmE0NmQwMTFkMjQ0NmVmMjE0Mzk1ZDdjM2VhMzdiZTYxNWQ3YWIyOWIxMzUyMCIsICJpblVzZSI6IHsicmVzdCI6ICI2YWNjNWU2MzZmOTgxZGNlIiwgInNvdXJjZSI6ICJkM2I5ZjRhOTJjZTU3NzY0In0sICJsYXRlc3QiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbImhlbGQtYnVuZGxlLWFhYzc5YmUzNjYyZDY5YzMiXSwgInNoYTI1NiI6ICJhMmM0MWNlZDdmOGMzODZhOTM2ZDMxYTg2YmU5MWUzMWQ3MTkxNTliYWViZWUwMGJmODc3Y2U3MWY0Njc3ZDNiIiwgInNpemUiOiAxMjh9LCAiY29tbWl0IjogIjdmOTE2OThlNTRhM2I1MmIzYmUzYzM5N2JlZGZjYjA0NzBlYWEzNzQiLCAiZGlnZXN0IjogIjFhM2MzOTFlNDQ5Mzc4ZGNkNWZhNDZkMDExZDI0NDZlZjIxNDM5NWQ3YzNlYTM3YmU2MTVkN2FiMjliMTM1MjAiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICI1MjlmNTBhMWJmMjU2ZGJlIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAic291cmNlIjogIjllMDNhNDhlYjE1ZmJhZjgiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJoZWxkLWJ1bmRsZS1hODhhMjkxMzk0YjkyNWZjIl0sICJzaGEyNTYiOiAiMDRjMjQ0ZTQyYTIwNWZkNGE5NjJiZGRjZWM0YWVjMWI3ZWE2ZDBlNmZhZDYzNGVlNWU5NzRmYWU3Y2IzODZjNCIsICJzaXplIjogMTI4fSwgImNvbW1pdCI6ICJkOWMzYzViM2JjZmM5M2JhYTgyMTc2ZDllZDBiY2M1NmE0ZWNlMjQ4IiwgImRpZ2VzdCI6ICIxZTk3ZDQ2NTUzNGNkMTIxNmI5NmVlOGMyZDkyYmQ2NjFjNmZhOTUxYzhmYWIxMTVhZWNmYmVjMTgyMjRmZGE3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNTI5ZjUwYTFiZjI1NmRiZSIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjQ4WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifX0sICJoaXN0b3J5IjogW3siYnVuZGxlIjogeyJwYXJ0cyI6IFsiaGVsZC1idW5kbGUtYTg4YTI5MTM5NGI5MjVmYyJdLCAic2hhMjU2IjogIjA0YzI0NGU0MmEyMDVmZDRhOTYyYmRkY2VjNGFlYzFiN2VhNmQwZTZmYWQ2MzRlZTVlOTc0ZmFlN2NiMzg2YzQiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiZDljM2M1YjNiY2ZjOTNiYWE4MjE3NmQ5ZWQwYmNjNTZhNGVjZTI0OCIsICJkaWdlc3QiOiAiMWU5N2Q0NjU1MzRjZDEyMTZiOTZlZThjMmQ5MmJkNjYxYzZmYTk1MWM4ZmFiMTE1YWVjZmJlYzE4MjI0ZmRhNyIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjUyOWY1MGExYmYyNTZkYmUiLCAic2VydmVkQXQiOiAiMjAyNy0wMS0wMlQxMDo1Mjo0OVoiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sIHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsiaGVsZC1idW5kbGUtYWFjNzliZTM2NjJkNjljMyJdLCAic2hhMjU2IjogImEyYzQxY2VkN2Y4YzM4NmE5MzZkMzFhODZiZTkxZTMxZDcxOTE1OWJhZWJlZTAwYmY4NzdjZTcxZjQ2NzdkM2IiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiN2Y5MTY5OGU1NGEzYjUyYjNiZTNjMzk3YmVkZmNiMDQ3MGVhYTM3NCIsICJkaWdlc3QiOiAiMWEzYzM5MWU0NDkzNzhkY2Q1ZmE0NmQwMTFkMjQ0NmVmMjE0Mzk1ZDdjM2VhMzdiZTYxNWQ3YWIyOWIxMzUyMCIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjUyOWY1MGExYmYyNTZkYmUiLCAic2VydmVkQXQiOiAiMjAyNy0wMS0wMlQxMDo1Mjo0OVoiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn1dfQ==
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:48Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 5a9c2ed6d400e414
    serverless.kyma-project.io/function-name: held
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  name: held-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: held
    uid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  uid: c0049c35-630b-4019-8859-472364ae1abd
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  token: aG9vay10b2tlbg==
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:36Z'
  labels:
    gitfn.dev/webhook: 'true'
  name: hook
  namespace: released-2
  uid: be5ecd24-6b91-4fcf-a3e7-987380419b33
type: Opaque
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImU1NTRlOTZjMWIyNjUzOGYiLCAic291cmNlIjogIjBhYmQ0N2VmYmJlZDhlZjMifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFtdLCAic2hhMjU2IjogImY0MmIwOGJiYmM0MmRjZGJmZDM1NmMyYzQ0NDA2OTIxMmZlYjQyOGVjYmViODFlN2M3ZGM2ZmM2MjU0ZTRmMjUiLCAic2l6ZSI6IDMyMzJ9LCAiY29tbWl0IjogIjQ5ZjBjMDc5OTcyNzU4NjEyODQ4NjAwMmY0ZmE5YTExZTM5N2YzZTgiLCAiZGlnZXN0IjogIjc3YTIyZGYwZmIwYTZlYjdiZjIzZTJkNTNkZjljZjllZDczM2E1ODIxZDI1MjUzZmIzMTA2MzliMzg5MmZkYTMiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICI0Nzc5MmE4Y2E0NGZiNGY3IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAicm9sbGluZ1NpbmNlIjogIjIwMjctMDEtMDJUMTA6NTI6NDUuNDQ5WiIsICJzb3VyY2UiOiAiMmJhNzQ3YzhkMDU5NWY1MSIsICJ0YXJnZXQiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbXSwgInNoYTI1NiI6ICJmNDJiMDhiYmJjNDJkY2RiZmQzNTZjMmM0NDQwNjkyMTJmZWI0MjhlY2JlYjgxZTdjN2RjNmZjNjI1NGU0ZjI1IiwgInNpemUiOiAzMjMyfSwgImNvbW1pdCI6ICI0OWYwYzA3OTk3Mjc1ODYxMjg0ODYwMDJmNGZhOWExMWUzOTdmM2U4IiwgImRpZ2VzdCI6ICI3N2EyMmRmMGZiMGE2ZWI3YmYyM2UyZDUzZGY5Y2Y5ZWQ3MzNhNTgyMWQyNTI1M2ZiMzEwNjM5YjM4OTJmZGEzIiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNDc3OTJhOGNhNDRmYjRmNyIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifX0sICJoaXN0b3J5IjogW3siYnVuZGxlIjogeyJwYXJ0cyI6IFtdLCAic2hhMjU2IjogImY0MmIwOGJiYmM0MmRjZGJmZDM1NmMyYzQ0NDA2OTIxMmZlYjQyOGVjYmViODFlN2M3ZGM2ZmM2MjU0ZTRmMjUiLCAic2l6ZSI6IDMyMzJ9LCAiY29tbWl0IjogIjQ5ZjBjMDc5OTcyNzU4NjEyODQ4NjAwMmY0ZmE5YTExZTM5N2YzZTgiLCAiZGlnZXN0IjogIjc3YTIyZGYwZmIwYTZlYjdiZjIzZTJkNTNkZjljZjllZDczM2E1ODIxZDI1MjUzZmIzMTA2MzliMzg5MmZkYTMiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICI0Nzc5MmE4Y2E0NGZiNGY3IiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTI6NDVaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCB7ImJ1bmRsZSI6IHsicGFydHMiOiBbXSwgInNoYTI1NiI6ICIyOGFiNzliNWE1ZGUwODY5NTEzZTQwNjAzOWQ3MWFkZjhhMTZjMDRjYmQyYjJlYzI3N2I4ZmJlOGIxM2FiZTg3IiwgInNpemUiOiAzMjMxfSwgImNvbW1pdCI6ICI0YmJmYzVmNzk1NzVjZmE1YWIzMTRkNzllOWQ0YjZkOWU3MTg5MTQ3IiwgImRpZ2VzdCI6ICJiNWZmNzMzYTYyYjBjODgwZjc5ZGEyYmM3ZGY5YzRlNTY0MzAzYjNkN2U1Y2JhYjVkMmFhYjFjNGRjYzkzNDhmIiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNDc3OTJhOGNhNDRmYjRmNyIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjQ0WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:44Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: b59309adbe147cb7
    serverless.kyma-project.io/function-name: large
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  name: large-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: large
    uid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  uid: 27b56615-af00-4a7c-b0a0-a313f4bd9d9f
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+3TwQrCMAwG4J37FLntoIwW5gTBh6k2YGFtZ5eN+faWCopePMg2D/kuKaWQhPJftDctxqq7FbORSVPXuSafVSqpnufH/b5p6gLkfCO9DD3pCLBEq39kXRcigUEXhHDaejhCq93JaMARPW3hHDzhRAcog0coYZMfVyPG3gYv1l6A/STidbARXfrqvqKJ5ujxLf9S7t7zr5Ti/C8jB3/tIRhjjC3uDlMRANQADAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:42Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders-bundle-37b49aa457dc3f2c
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: bede0c34-c9ec-4bfc-8ef0-cad9354d0efe
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+3TzQrCMAwH8J33FLntoIwW6gTBh6kuYGFtZ5d9+PaWCopePMg2D/ldUkohCeV/0a5uMJTtLZuNiCqlUo0+q5BCPs+P+31VqQzEfCO99B3pALBEq39kbOsDQY3W57nVxsERGm1PtQYc0NEWzt4RTnSAgkYPBWzS43LA0Bnv8rUXYD8JeO1NQBu/uitpojl6fMu/ELv3/EspOf/LSMFfewjGGGOLuwMZ5x4qAAwAAA==
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:43Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders-bundle-6f19e9d71381b4b0
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: a594a27b-19c8-4ebf-8714-95b56f5d1afe
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImRhMjZmNWFjNzRhZjZhNmEiLCAic291cmNlIjogIjgzNTYyMWZmYjA1YzViMTgifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsib3JkZXJzLWJ1bmRsZS02ZjE5ZTlkNzEzODFiNGIwIl0sICJzaGEyNTYiOiAiODQ4MGQ3NDY5ODQzYjVmZTJiNGM3NGExZGEzYmYyZGUyZWFmODkyZjQyNDFmNDRiOWNmYmMyZjFmMjkyN2EzOCIsICJzaXplIjogMTg0fSwgImNvbW1pdCI6ICJkMTZkY2I3YmNmNDc0NTA2Y2E1YzNmZTllNWJlMjc3MGE0NTUxZmI2IiwgImRlcGVuZGVuY2llcyI6IHsicHl0aG9uIjogIjVkYjQ4NjA1NGY5YTNmMTYzMGE0YWJmZjYzY2NhMDQxZDc0ZDdhNWM0MzAyODZiMDZkZDZjZmIyYTFhMjhiNmUifSwgImRpZ2VzdCI6ICJjMTFmOWIyNThjZTU3ZjFjMTE1ZDM3ZGM0NjBhMjI5NDYzM2M4N2IxMTliYzg1ZjRlYzU3MzVkYWI2YTdjZTY2IiwgImluc3RhbGxzIjogeyJweXRob24iOiB7ImZpbGUiOiAicmVxdWlyZW1lbnRzLnR4dCIsICJpbnN0YWxsZXIiOiAidXYifX0sICJvcmlnaW4iOiAiZjc4ZWQ5MjYzYWVkYjJiNiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgInJvbGxpbmdTaW5jZSI6ICIyMDI3LTAxLTAyVDEwOjUyOjQzLjQ3MloiLCAic291cmNlIjogIjkxOTlmZDcwZDdmNWZkMmQiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJvcmRlcnMtYnVuZGxlLTZmMTllOWQ3MTM4MWI0YjAiXSwgInNoYTI1NiI6ICI4NDgwZDc0Njk4NDNiNWZlMmI0Yzc0YTFkYTNiZjJkZTJlYWY4OTJmNDI0MWY0NGI5Y2ZiYzJmMWYyOTI3YTM4IiwgInNpemUiOiAxODR9LCAiY29tbWl0IjogImQxNmRjYjdiY2Y0NzQ1MDZjYTVjM2ZlOWU1YmUyNzcwYTQ1NTFmYjYiLCAiZGVwZW5kZW5jaWVzIjogeyJweXRob24iOiAiNWRiNDg2MDU0ZjlhM2YxNjMwYTRhYmZmNjNjY2EwNDFkNzRkN2E1YzQzMDI4NmIwNmRkNmNmYjJhMWEyOGI2ZSJ9LCAiZGlnZXN0IjogImMxMWY5YjI1OGNlNTdmMWMxMTVkMzdkYzQ2MGEyMjk0NjMzYzg3YjExOWJjODVmNGVjNTczNWRhYjZhN2NlNjYiLCAiaW5zdGFsbHMiOiB7InB5dGhvbiI6IHsiZmlsZSI6ICJyZXF1aXJlbWVudHMudHh0IiwgImluc3RhbGxlciI6ICJ1diJ9fSwgIm9yaWdpbiI6ICJmNzhlZDkyNjNhZWRiMmI2IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJvcmRlcnMtYnVuZGxlLTZmMTllOWQ3MTM4MWI0YjAiXSwgInNoYTI1NiI6ICI4NDgwZDc0Njk4NDNiNWZlMmI0Yzc0YTFkYTNiZjJkZTJlYWY4OTJmNDI0MWY0NGI5Y2ZiYzJmMWYyOTI3YTM4IiwgInNpemUiOiAxODR9LCAiY29tbWl0IjogImQxNmRjYjdiY2Y0NzQ1MDZjYTVjM2ZlOWU1YmUyNzcwYTQ1NTFmYjYiLCAiZGVwZW5kZW5jaWVzIjogeyJweXRob24iOiAiNWRiNDg2MDU0ZjlhM2YxNjMwYTRhYmZmNjNjY2EwNDFkNzRkN2E1YzQzMDI4NmIwNmRkNmNmYjJhMWEyOGI2ZSJ9LCAiZGlnZXN0IjogImMxMWY5YjI1OGNlNTdmMWMxMTVkMzdkYzQ2MGEyMjk0NjMzYzg3YjExOWJjODVmNGVjNTczNWRhYjZhN2NlNjYiLCAiaW5zdGFsbHMiOiB7InB5dGhvbiI6IHsiZmlsZSI6ICJyZXF1aXJlbWVudHMudHh0IiwgImluc3RhbGxlciI6ICJ1diJ9fSwgIm9yaWdpbiI6ICJmNzhlZDkyNjNhZWRiMmI2IiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTI6NDNaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCB7ImJ1bmRsZSI6IHsicGFydHMiOiBbIm9yZGVycy1idW5kbGUtMzdiNDlhYTQ1N2RjM2YyYyJdLCAic2hhMjU2IjogIjZiM2Y2NzE0ZDkyZWIyM2NhM2Q1ZDYzMDQwODE5NmEwMTA5OGFkZmQzOTM1ZDU2ODRjMTM4NjM0NTg1MDMwYTIiLCAic2l6ZSI6IDE4M30sICJjb21taXQiOiAiODYxNDZjMTY5NGMwODA1NWFlNDYzZjYwMmY3ZDY2N2UyNDIxYTZkNiIsICJkZXBlbmRlbmNpZXMiOiB7InB5dGhvbiI6ICI1ZGI0ODYwNTRmOWEzZjE2MzBhNGFiZmY2M2NjYTA0MWQ3NGQ3YTVjNDMwMjg2YjA2ZGQ2Y2ZiMmExYTI4YjZlIn0sICJkaWdlc3QiOiAiM2E4OTUwOTU2NTlmN2FiMjIwNzY4YzEzMzk4MjRiMGU4MTllMjVlOGFjMzI5ZDUwMzk0NmM0OTY5NDhmMTljMCIsICJpbnN0YWxscyI6IHsicHl0aG9uIjogeyJmaWxlIjogInJlcXVpcmVtZW50cy50eHQiLCAiaW5zdGFsbGVyIjogInV2In19LCAib3JpZ2luIjogImY3OGVkOTI2M2FlZGIyYjYiLCAic2VydmVkQXQiOiAiMjAyNy0wMS0wMlQxMDo1Mjo0MloiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn1dfQ==
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:43Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 0da8d847c3c9a53d
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: 02e00bc9-ac8f-4e06-882d-ee0dabb0c923
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  versions.gz: H4sIAAAAAAAAA0tJzc23tTXUM9Az4AIAIuEBTQwAAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:42Z'
  labels:
    gitfn.dev/versions: '1'
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders-versions-51034e4df34733a4
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: 5846eea5-0477-43ce-a1ce-2968b05c528b
type: gitfn.dev/versions
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTmCDRY3NzM3Y1AwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERYmZxakKYYk5pamuRUX5RVwD7dxRMApGwSgYBVQCAJeLG3wACAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:05Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: outage
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  name: outage-bundle-6c1425fa63c0c3a0
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: outage
    uid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  uid: 6ceb3fa7-59a5-408e-9bb7-c07d078f2c6e
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTmCDRY3NzM3Y1AwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERYmZxakKYYk5pamuRUX5RVwD7dxRQGWQm1+UStPMz0BE/sdgmxsZmI/m/1EwCkbBKKAlAAA93nCqAAoAAA==
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:23Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: outage
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  name: outage-bundle-d0651a625e57cba2
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: outage
    uid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  uid: 0a3ad844-254e-4caa-b425-65a188e24b4d
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImFiNjhiNzdiZTdjM2Q4MmQiLCAic291cmNlIjogImQ0OTM0NDg0YTFiMzZmZGUifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsib3V0YWdlLWJ1bmRsZS1kMDY1MWE2MjVlNTdjYmEyIl0sICJzaGEyNTYiOiAiMjBlN2I2Nzk4ODE1ODBkNjgyNGU4OTM4MjM3OTc5MzAxNzdiZTJhYmY5YTAzOGI4MzY4MGEyZTI2MmI4NzBiOCIsICJzaXplIjogMTU0fSwgImNvbW1pdCI6ICI5MWE4MjE3ZDg3ZjY4NmVlZTU1MTAyMTNjMGE4YjczZTcwMzM5ZmRhIiwgImRpZ2VzdCI6ICIxNzk0NjY1ZTBlZjAxNjZhMjBlYTQ3ZDU1NTJlNTNmYjFjY2IzM2QwMjQwMTc4ZGFkMWRjYjMyYjBiMGNiNmRiIiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNThiNWUwZTk0Y2I0NGY3ZSIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgInJvbGxpbmdTaW5jZSI6ICIyMDI3LTAxLTAyVDEwOjUzOjIzLjQ1MFoiLCAic291cmNlIjogIjEyNjVkZmFmNGM0Y2RjZjYiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJvdXRhZ2UtYnVuZGxlLWQwNjUxYTYyNWU1N2NiYTIiXSwgInNoYTI1NiI6ICIyMGU3YjY3OTg4MTU4MGQ2ODI0ZTg5MzgyMzc5NzkzMDE3N2JlMmFiZjlhMDM4YjgzNjgwYTJlMjYyYjg3MGI4IiwgInNpemUiOiAxNTR9LCAiY29tbWl0IjogIjkxYTgyMTdkODdmNjg2ZWVlNTUxMDIxM2MwYThiNzNlNzAzMzlmZGEiLCAiZGlnZXN0IjogIjE3OTQ2NjVlMGVmMDE2NmEyMGVhNDdkNTU1MmU1M2ZiMWNjYjMzZDAyNDAxNzhkYWQxZGNiMzJiMGIwY2I2ZGIiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICI1OGI1ZTBlOTRjYjQ0ZjdlIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAidW5wcm92ZW4iOiBbIjE3OTQ2NjVlMGVmMDE2NmEyMGVhNDdkNTU1MmU1M2ZiMWNjYjMzZDAyNDAxNzhkYWQxZGNiMzJiMGIwY2I2ZGIiXX0sICJoaXN0b3J5IjogW3siYnVuZGxlIjogeyJwYXJ0cyI6IFsib3V0YWdlLWJ1bmRsZS1kMDY1MWE2MjVlNTdjYmEyIl0sICJzaGEyNTYiOiAiMjBlN2I2Nzk4ODE1ODBkNjgyNGU4OTM4MjM3OTc5MzAxNzdiZTJhYmY5YTAzOGI4MzY4MGEyZTI2MmI4NzBiOCIsICJzaXplIjogMTU0fSwgImNvbW1pdCI6ICI5MWE4MjE3ZDg3ZjY4NmVlZTU1MTAyMTNjMGE4YjczZTcwMzM5ZmRhIiwgImRpZ2VzdCI6ICIxNzk0NjY1ZTBlZjAxNjZhMjBlYTQ3ZDU1NTJlNTNmYjFjY2IzM2QwMjQwMTc4ZGFkMWRjYjMyYjBiMGNiNmRiIiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNThiNWUwZTk0Y2I0NGY3ZSIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUzOjIzWiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgeyJidW5kbGUiOiB7InBhcnRzIjogWyJvdXRhZ2UtYnVuZGxlLTZjMTQyNWZhNjNjMGMzYTAiXSwgInNoYTI1NiI6ICIyODU5MmYxNGRkYjJmYmY1NWNlMzI5MmJjNThmNDJhZTEwY2JiYTk3MDkzNmNmMDMzNmNlNmRmNTY2ZmIxN2Y2IiwgInNpemUiOiAxMzJ9LCAiY29tbWl0IjogImIyMWI2MGYyZGYwOWMzODQwYjg3YmUwZWE4MTA5M2IyMjBmYzIzZGIiLCAiZGlnZXN0IjogIjdkZGQ0MTIxNDI0NTcxNjc5NTUwMTU4MDUzNDJmMDU5ZmVlNzhiODU4MTRmMDlkMzdhZmYyYjc0MTM0ODc5MTIiLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICI1OGI1ZTBlOTRjYjQ0ZjdlIiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTM6MDdaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9XX0=
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:07Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 1137b80c399255b6
    serverless.kyma-project.io/function-name: outage
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  name: outage-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: outage
    uid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  uid: 0d72d023-24b4-4272-b2ca-399bea29d0af
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+2TTU/DMAyGd86v8K0gsZKWaZN6hyPcuCAOpvW0bKkTJW5F/z1ZNyGNC6eND/W5WPYbxZbld91xLcZxPmBrZ+dBJ5aLxRgTX6Mul5/aoV7oRalnoM80zwldFAwAl2j1G0FvninEdAEVRAo9BUsx5ruhxbkPbku15Mbd9gVav8FS7Qw3FTwcr0a1JNigYKUAGFuqwAdTU1TRU70vEvf7MD+qT4/3KQPo0XYpzYospcFZ6zqpRiU1fUMZ59FxL3YsZvx4kI3ju6JUP72z/8QGubEUcj+cr8d3/i/06tT/erVclZP/L4FpvQsCLioX82RWExy/ZMmm2atqaA0tGr6inlhuoHYs9C7XB6MGki4wjG8nS05MTEz8NT4AQ9MRCgAMAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: prices
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  name: prices-bundle-242396440ce6d63f
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices
    uid: 26c56168-3077-41bc-b106-27b6055b6728
  uid: 36b1b2e6-ec03-4067-9db7-2bdef53de718
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+2Tz07DMAzGd85T+FaQWEnLtEl9AK5cEBwQB9N6WrbUiRK3om9P1k1I48Jp44/6u1j2F8WW5W/dcS3GcT5ga2fnQSeWi8UYE1+jLpef2qFe6EWpZ6DPNM8JXRQMAJdo9RtBb54oxHQBFUQKPQVLMea7ocW5D25LteTG3fYFWr/BUu0MNxXcH69GtSTYoGClABhbqsAHU1NU0VO9LxL3+zA/qo/PDykD6NF2Kc2KLKXBWes6qUYlNX1DGefRcS92LGb8eJCN47uiVD+9s//EBrmxFHI/nK/Hd/4v9OrU/3q1XJWT/y+Bab0LAi4qF/NkVhMcv2TJptmramgNLRq+op5YbqB2LPQu1wejBpIuMIxvJ0tOTExM/DU+AB5uuPEADAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:32Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: prices
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  name: prices-bundle-ad003533eea0b5ca
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices
    uid: 26c56168-3077-41bc-b106-27b6055b6728
  uid: e15410a0-8244-4098-9003-333edfbdd5ba
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+2TwU7DMAyGd85T+FaQWGm7qZN6H+KMEBfEwbSeFpY6UeJW9O3JyoQ0Lpw2YOp3cWxH+a3I/6bjWrTldMDWzE5DFimXyzFGvsesKMuv81jPs2VRzCA70TxHdEHQA5xD6i+CTj+RD3EDKgjke/KGQkh3Q4tz5+0b1ZJqe9vnaNwWC7XT3FRwd9ga1ZJgg4KVAmBsqQLndU1BBUf1vkjc78P80H28f1ivYw7Qo+liIcmTmHprjO2kGjtR9hVlnCgL+2bHosenB9laXuSF+u1fuxy2yI0hn7rhdBo/+T/PF8f+z1ZluZr8fw5066wXsEHZkEazam/5ORltmryohjbQouYr6onlBmrLQu9y/WlUT9J5hsPtyZQTExMT/4kPwGnG7AAMAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:54:01Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: prices-pr-1
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  name: prices-pr-1-bundle-c8bc04e3fee59dec
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices-pr-1
    uid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  uid: f4fb3639-5021-44f0-a74b-eca0861ebd7a
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogIjYzMGJhMTkyMTA5NTc2ZWMiLCAic291cmNlIjogImUxMDgwOGQ0Mzk3NWRjNDAifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsicHJpY2VzLXByLTEtYnVuZGxlLWM4YmMwNGUzZmVlNTlkZWMiXSwgInNoYTI1NiI6ICI4MTFmYjU4ZDdhMGMwZTg4ZDZlZGRkYmQ3M2ZiZTUyNGFlZjc0ZTczZTdhZTFjMWRjODA3YzE2MzM5MjQ5YjUxIiwgInNpemUiOiAzMDJ9LCAiY29tbWl0IjogImU5M2E3M2Q0NDRhNGUwMzA2MmRiYWQzYTk5NGYyYzA1ZDJiZDA3ZjgiLCAiZGlnZXN0IjogIjcwMTU3Yzc5ZjIwNzkyMjllNDdkMThlYzI5MDU5ZWRiNTY1ZmUwOWQ5MjhlZTNhZWU4ZTFlYzhkY2YyYzEzOGQiLCAiaW5zdGFsbHMiOiB7fSwgIm1hbmlmZXN0IjogIntcImVudlwiOlt7XCJuYW1lXCI6XCJUSFJFRVwiLFwidmFsdWVcIjpcIjFcIn1dLFwicm9sbG91dFwiOntcInByb2JhdGlvblwiOlwiMHNcIn0sXCJyb3V0ZXNcIjpbe31dLFwicnVudGltZVwiOlwicHl0aG9uMzEyXCIsXCJzbGVlcEFmdGVyXCI6XCIxMG1cIn0iLCAib3JpZ2luIjogIjRkOTUwZmRlZmVlZDVlMTgiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJzb3VyY2UiOiAiZDk1NjEzNGU4N2ZjYTE2NSIsICJ0YXJnZXQiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbInByaWNlcy1wci0xLWJ1bmRsZS1jOGJjMDRlM2ZlZTU5ZGVjIl0sICJzaGEyNTYiOiAiODExZmI1OGQ3YTBjMGU4OGQ2ZWRkZGJkNzNmYmU1MjRhZWY3NGU3M2U3YWUxYzFkYzgwN2MxNjMzOTI0OWI1MSIsICJzaXplIjogMzAyfSwgImNvbW1pdCI6ICJlOTNhNzNkNDQ0YTRlMDMwNjJkYmFkM2E5OTRmMmMwNWQyYmQwN2Y4IiwgImRpZ2VzdCI6ICI3MDE1N2M3OWYyMDc5MjI5ZTQ3ZDE4ZWMyOTA1OWVkYjU2NWZlMDlkOTI4ZWUzYWVlOGUxZWM4ZGNmMmMxMzhkIiwgImluc3RhbGxzIjoge30sICJtYW5pZmVzdCI6ICJ7XCJlbnZcIjpbe1wibmFtZVwiOlwiVEhSRUVcIixcInZhbHVlXCI6XCIxXCJ9XSxcInJvbGxvdXRcIjp7XCJwcm9iYXRpb25cIjpcIjBzXCJ9LFwicm91dGVzXCI6W3t9XSxcInJ1bnRpbWVcIjpcInB5dGhvbjMxMlwiLFwic2xlZXBBZnRlclwiOlwiMTBtXCJ9IiwgIm9yaWdpbiI6ICI0ZDk1MGZkZWZlZWQ1ZTE4IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJwcmljZXMtcHItMS1idW5kbGUtYzhiYzA0ZTNmZWU1OWRlYyJdLCAic2hhMjU2IjogIjgxMWZiNThkN2EwYzBlODhkNmVkZGRiZDczZmJlNTI0YWVmNzRlNzNlN2FlMWMxZGM4MDdjMTYzMzkyNDliNTEiLCAic2l6ZSI6IDMwMn0sICJjb21taXQiOiAiZTkzYTczZDQ0NGE0ZTAzMDYyZGJhZDNhOTk0ZjJjMDVkMmJkMDdmOCIsICJkaWdlc3QiOiAiNzAxNTdjNzlmMjA3OTIyOWU0N2QxOGVjMjkwNTllZGI1NjVmZTA5ZDkyOGVlM2FlZThlMWVjOGRjZjJjMTM4ZCIsICJpbnN0YWxscyI6IHt9LCAibWFuaWZlc3QiOiAie1wiZW52XCI6W3tcIm5hbWVcIjpcIlRIUkVFXCIsXCJ2YWx1ZVwiOlwiMVwifV0sXCJyb2xsb3V0XCI6e1wicHJvYmF0aW9uXCI6XCIwc1wifSxcInJvdXRlc1wiOlt7fV0sXCJydW50aW1lXCI6XCJweXRob24zMTJcIixcInNsZWVwQWZ0ZXJcIjpcIjEwbVwifSIsICJvcmlnaW4iOiAiNGQ5NTBmZGVmZWVkNWUxOCIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjU0OjAxWiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:54:01Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 95ea974903a320ee
    serverless.kyma-project.io/function-name: prices-pr-1
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  name: prices-pr-1-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices-pr-1
    uid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  uid: 3b6e6951-f298-47e7-be1c-6409dca629e1
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogIjYzMGJhMTkyMTA5NTc2ZWMiLCAic291cmNlIjogImUxMDgwOGQ0Mzk3NWRjNDAifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsicHJpY2VzLWJ1bmRsZS1hZDAwMzUzM2VlYTBiNWNhIl0sICJzaGEyNTYiOiAiZTUzZDIxMDcxNWU0YTFjMDlhZGMwNzM5NmYzMmZkYTEyODJjNjkxYmVkYjIwYmQzYTFmNTMxYjAwNWFkODcxMCIsICJzaXplIjogMzAwfSwgImNvbW1pdCI6ICJhNTg5MDc3ZWE4YTE4NDI2OWFhOTAyOTI1ZTgyZWM3OTY1YjhkMjlhIiwgImRpZ2VzdCI6ICJmY2ZmM2U1NmE0ZTg4YTFjOGRlNjE5MzRhNTZjNTMwZDg0NThhNmEzNTU3Zjg2OWZjNTk5YzI0ZDhlNzVlM2Q1IiwgImluc3RhbGxzIjoge30sICJtYW5pZmVzdCI6ICJ7XCJlbnZcIjpbe1wibmFtZVwiOlwiVFdPXCIsXCJ2YWx1ZVwiOlwiMVwifV0sXCJyb2xsb3V0XCI6e1wicHJvYmF0aW9uXCI6XCIwc1wifSxcInJ1bnRpbWVcIjpcInB5dGhvbjMxMlwifSIsICJvcmlnaW4iOiAiNGQ5NTBmZGVmZWVkNWUxOCIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgInJvbGxpbmdTaW5jZSI6ICIyMDI3LTAxLTAyVDEwOjUzOjMyLjUyMFoiLCAic291cmNlIjogIjQwYzk1YzBjZDA4NjhkYTQiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJwcmljZXMtYnVuZGxlLWFkMDAzNTMzZWVhMGI1Y2EiXSwgInNoYTI1NiI6ICJlNTNkMjEwNzE1ZTRhMWMwOWFkYzA3Mzk2ZjMyZmRhMTI4MmM2OTFiZWRiMjBiZDNhMWY1MzFiMDA1YWQ4NzEwIiwgInNpemUiOiAzMDB9LCAiY29tbWl0IjogImE1ODkwNzdlYThhMTg0MjY5YWE5MDI5MjVlODJlYzc5NjViOGQyOWEiLCAiZGlnZXN0IjogImZjZmYzZTU2YTRlODhhMWM4ZGU2MTkzNGE1NmM1MzBkODQ1OGE2YTM1NTdmODY5ZmM1OTljMjRkOGU3NWUzZDUiLCAiaW5zdGFsbHMiOiB7fSwgIm1hbmlmZXN0IjogIntcImVudlwiOlt7XCJuYW1lXCI6XCJUV09cIixcInZhbHVlXCI6XCIxXCJ9XSxcInJvbGxvdXRcIjp7XCJwcm9iYXRpb25cIjpcIjBzXCJ9LFwicnVudGltZVwiOlwicHl0aG9uMzEyXCJ9IiwgIm9yaWdpbiI6ICI0ZDk1MGZkZWZlZWQ1ZTE4IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJwcmljZXMtYnVuZGxlLWFkMDAzNTMzZWVhMGI1Y2EiXSwgInNoYTI1NiI6ICJlNTNkMjEwNzE1ZTRhMWMwOWFkYzA3Mzk2ZjMyZmRhMTI4MmM2OTFiZWRiMjBiZDNhMWY1MzFiMDA1YWQ4NzEwIiwgInNpemUiOiAzMDB9LCAiY29tbWl0IjogImE1ODkwNzdlYThhMTg0MjY5YWE5MDI5MjVlODJlYzc5NjViOGQyOWEiLCAiZGlnZXN0IjogImZjZmYzZTU2YTRlODhhMWM4ZGU2MTkzNGE1NmM1MzBkODQ1OGE2YTM1NTdmODY5ZmM1OTljMjRkOGU3NWUzZDUiLCAiaW5zdGFsbHMiOiB7fSwgIm1hbmlmZXN0IjogIntcImVudlwiOlt7XCJuYW1lXCI6XCJUV09cIixcInZhbHVlXCI6XCIxXCJ9XSxcInJvbGxvdXRcIjp7XCJwcm9iYXRpb25cIjpcIjBzXCJ9LFwicnVudGltZVwiOlwicHl0aG9uMzEyXCJ9IiwgIm9yaWdpbiI6ICI0ZDk1MGZkZWZlZWQ1ZTE4IiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTM6MzJaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCB7ImJ1bmRsZSI6IHsicGFydHMiOiBbInByaWNlcy1idW5kbGUtMjQyMzk2NDQwY2U2ZDYzZiJdLCAic2hhMjU2IjogIjY1ODU5NTRjYmIwNWZiODlmNGQ0NmFjNWVjMDllMTIwMWQ2NzhlYWZkNjhmMzQ1MmNkYTA4ZWZiN2QzYzM5ZjUiLCAic2l6ZSI6IDI5OX0sICJjb21taXQiOiAiYzgwOTFjMjQzMjA4NzkwYTY5Yjc0OGFkZmFkMDA4MTA2NWY0MDZhNSIsICJkaWdlc3QiOiAiYzdiOWUzMGRhMWJmZGNmMTNmOTQzMDIyYTAyM2FkZjMxMmI1ODNmMzRlOTY4ODAzZjc2YmQ0YjM5ZThjYmVjNCIsICJpbnN0YWxscyI6IHt9LCAibWFuaWZlc3QiOiAie1wiZW52XCI6W3tcIm5hbWVcIjpcIk9ORVwiLFwidmFsdWVcIjpcIjFcIn1dLFwicm9sbG91dFwiOntcInByb2JhdGlvblwiOlwiMHNcIn0sXCJydW50aW1lXCI6XCJweXRob24zMTJcIn0iLCAib3JpZ2luIjogIjRkOTUwZmRlZmVlZDVlMTgiLCAic2VydmVkQXQiOiAiMjAyNy0wMS0wMlQxMDo1MzozMVoiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn1dfQ==
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 85becaca386433f2
    serverless.kyma-project.io/function-name: prices
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  name: prices-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices
    uid: 26c56168-3077-41bc-b106-27b6055b6728
  uid: b8920879-8423-4d94-9d80-f6cbd0f2af26
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:26Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: sleeper
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  name: sleeper-bundle-404552cf8b87c7bf
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: sleeper
    uid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  uid: 1c13b607-beae-44d3-abc9-bd642657d789
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogIjBiM2UzZmE4YzkyYmNmZGQiLCAic291cmNlIjogIjg5YzRiMDQ5NDVlNDc3NDUifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsic2xlZXBlci1idW5kbGUtNDA0NTUyY2Y4Yjg3YzdiZiJdLCAic2hhMjU2IjogIjA0YzI0NGU0MmEyMDVmZDRhOTYyYmRkY2VjNGFlYzFiN2VhNmQwZTZmYWQ2MzRlZTVlOTc0ZmFlN2NiMzg2YzQiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiNWFlNmYwODQ2ODVjOWE0ZmVkMWNmNDQ0ZDVkZWRlZjhmZDY3NDY1MiIsICJkaWdlc3QiOiAiMWU5N2Q0NjU1MzRjZDEyMTZiOTZlZThjMmQ5MmJkNjYxYzZmYTk1MWM4ZmFiMTE1YWVjZmJlYzE4MjI0ZmRhNyIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjAxOTk4ODllODQ1Mjc0MjQiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJzb3VyY2UiOiAiNGRiNjFiZTNiYjdjOTJmNiIsICJ0YXJnZXQiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbInNsZWVwZXItYnVuZGxlLTQwNDU1MmNmOGI4N2M3YmYiXSwgInNoYTI1NiI6ICIwNGMyNDRlNDJhMjA1ZmQ0YTk2MmJkZGNlYzRhZWMxYjdlYTZkMGU2ZmFkNjM0ZWU1ZTk3NGZhZTdjYjM4NmM0IiwgInNpemUiOiAxMjh9LCAiY29tbWl0IjogIjVhZTZmMDg0Njg1YzlhNGZlZDFjZjQ0NGQ1ZGVkZWY4ZmQ2NzQ2NTIiLCAiZGlnZXN0IjogIjFlOTdkNDY1NTM0Y2QxMjE2Yjk2ZWU4YzJkOTJiZDY2MWM2ZmE5NTFjOGZhYjExNWFlY2ZiZWMxODIyNGZkYTciLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICIwMTk5ODg5ZTg0NTI3NDI0IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAidW50cmllZCI6IFsiMWU5N2Q0NjU1MzRjZDEyMTZiOTZlZThjMmQ5MmJkNjYxYzZmYTk1MWM4ZmFiMTE1YWVjZmJlYzE4MjI0ZmRhNyJdfSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJzbGVlcGVyLWJ1bmRsZS00MDQ1NTJjZjhiODdjN2JmIl0sICJzaGEyNTYiOiAiMDRjMjQ0ZTQyYTIwNWZkNGE5NjJiZGRjZWM0YWVjMWI3ZWE2ZDBlNmZhZDYzNGVlNWU5NzRmYWU3Y2IzODZjNCIsICJzaXplIjogMTI4fSwgImNvbW1pdCI6ICI1YWU2ZjA4NDY4NWM5YTRmZWQxY2Y0NDRkNWRlZGVmOGZkNjc0NjUyIiwgImRpZ2VzdCI6ICIxZTk3ZDQ2NTUzNGNkMTIxNmI5NmVlOGMyZDkyYmQ2NjFjNmZhOTUxYzhmYWIxMTVhZWNmYmVjMTgyMjRmZGE3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiMDE5OTg4OWU4NDUyNzQyNCIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUzOjI2WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:26Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 4dc265c5c5e67441
    serverless.kyma-project.io/function-name: sleeper
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  name: sleeper-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: sleeper
    uid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  uid: 85de2e31-9cf2-4088-808d-491c85bafd1c
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+2VzUrEMBCA95ynGHrZg1oSWysI64uUHmI62LjNj0laLOK72+4uLvSwe5CuK+S7TJgJTEL4Jg3XdYsutcNqMehIkee7ODKPlFH2s97nH4siXwFd7khHOh+4A7hEq2tEKmtcgBqVIURxqWEDLVcvNQfsUYdbEEYH/AhPsDYaYQ03u81pj85Lo8lfXyDyK+xgnXlDEdJgVLtMj7P+ZzP/GS1Y9P8ilIfnr4jmCkf5E98Ym5CD3lOCJcTheycd+js7hGaffd5kKRtLNVrUNWoh0Y/5MpmmQ1LFufA/6Pq0NWK7aI+z/j9k8///ntHo/yU4es5OWU7K0nKx5a9YnZ4U3nROTNVP6KULHW+nQprAV5wIkUgkck18A1iv6n0AEAAA
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:45Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: stale
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  name: stale-bundle-f6d18da0c0b1c6c3
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: stale
    uid: 29736015-569e-4834-886b-15a039bed1df
  uid: c8348af1-c274-4714-8ad1-ca3d22585350
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImU1NTRlOTZjMWIyNjUzOGYiLCAic291cmNlIjogIjQ2NDM2OTFlODdhNzMwNzgifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsic3RhbGUtYnVuZGxlLWY2ZDE4ZGEwYzBiMWM2YzMiXSwgInNoYTI1NiI6ICJmMGI1YWFjYjdjY2Q5MTY4ZTRhNjEzN2QwODk1ZGRlNzNhOWM5ZjI4ZjBlMTI2ODhjZDY1NDQ2NWU1Yjk4ZjQ4IiwgInNpemUiOiAyOTd9LCAiY29tbWl0IjogImZlMThlMzVhNjRhZTg5OGRlOWZlNzU2NDI4YjIxMjMyYTVlNGFiZGIiLCAiZGVwZW5kZW5jaWVzIjogeyJweXRob24iOiAiMWNjN2MyMjEwMjA0MDQ1MzEyOTJiODM5ZTQyZmNhY2M0ZTRmMWYxNmM4ZGQ1OTYzMGYxYjNiZjdiMjdjODY3YyJ9LCAiZGlnZXN0IjogIjNiZWRiYWRmNDhmM2UyYjMyNmM0MmI1YTMxYzRmMjk3ZTg3Mjc2ZDQ5YTcxMGI4MjIwOGRiY2IyOTc5ZmJjYzAiLCAiaW5zdGFsbHMiOiB7InB5dGhvbiI6IHsiZmlsZSI6ICJ1di5sb2NrIiwgImluc3RhbGxlciI6ICJ1diIsICJpc1N0YWxlIjogdHJ1ZSwgIm1lbWJlcnMiOiBbIiJdLCAid2FudHMiOiB7InJlcXVpcmVzLXB5dGhvbiI6ICI+PTMuMTEifSwgIndhcm5pbmdzIjogWyJ1di5sb2NrIGlzIG91dCBvZiBkYXRlLCBzbyBpdHMgdmVyc2lvbnMgYXJlIGtlcHQgb25seSB3aGVyZSB0aGV5IHN0aWxsIGZpdDsgcnVuIGB1diBsb2NrYCBhbmQgY29tbWl0IGl0Il19fSwgIm9yaWdpbiI6ICI0OWNjY2I2MjJjZGU4YmY0IiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9LCAic291cmNlIjogIjI0MTRiYThjYmEzZDkzOTEiLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJzdGFsZS1idW5kbGUtZjZkMThkYTBjMGIxYzZjMyJdLCAic2hhMjU2IjogImYwYjVhYWNiN2NjZDkxNjhlNGE2MTM3ZDA4OTVkZGU3M2E5YzlmMjhmMGUxMjY4OGNkNjU0NDY1ZTViOThmNDgiLCAic2l6ZSI6IDI5N30sICJjb21taXQiOiAiZmUxOGUzNWE2NGFlODk4ZGU5ZmU3NTY0MjhiMjEyMzJhNWU0YWJkYiIsICJkZXBlbmRlbmNpZXMiOiB7InB5dGhvbiI6ICIxY2M3YzIyMTAyMDQwNDUzMTI5MmI4MzllNDJmY2FjYzRlNGYxZjE2YzhkZDU5NjMwZjFiM2JmN2IyN2M4NjdjIn0sICJkaWdlc3QiOiAiM2JlZGJhZGY0OGYzZTJiMzI2YzQyYjVhMzFjNGYyOTdlODcyNzZkNDlhNzEwYjgyMjA4ZGJjYjI5NzlmYmNjMCIsICJpbnN0YWxscyI6IHsicHl0aG9uIjogeyJmaWxlIjogInV2LmxvY2siLCAiaW5zdGFsbGVyIjogInV2IiwgImlzU3RhbGUiOiB0cnVlLCAibWVtYmVycyI6IFsiIl0sICJ3YW50cyI6IHsicmVxdWlyZXMtcHl0aG9uIjogIj49My4xMSJ9LCAid2FybmluZ3MiOiBbInV2LmxvY2sgaXMgb3V0IG9mIGRhdGUsIHNvIGl0cyB2ZXJzaW9ucyBhcmUga2VwdCBvbmx5IHdoZXJlIHRoZXkgc3RpbGwgZml0OyBydW4gYHV2IGxvY2tgIGFuZCBjb21taXQgaXQiXX19LCAib3JpZ2luIjogIjQ5Y2NjYjYyMmNkZThiZjQiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn19LCAiaGlzdG9yeSI6IFt7ImJ1bmRsZSI6IHsicGFydHMiOiBbInN0YWxlLWJ1bmRsZS1mNmQxOGRhMGMwYjFjNmMzIl0sICJzaGEyNTYiOiAiZjBiNWFhY2I3Y2NkOTE2OGU0YTYxMzdkMDg5NWRkZTczYTljOWYyOGYwZTEyNjg4Y2Q2NTQ0NjVlNWI5OGY0OCIsICJzaXplIjogMjk3fSwgImNvbW1pdCI6ICJmZTE4ZTM1YTY0YWU4OThkZTlmZTc1NjQyOGIyMTIzMmE1ZTRhYmRiIiwgImRlcGVuZGVuY2llcyI6IHsicHl0aG9uIjogIjFjYzdjMjIxMDIwNDA0NTMxMjkyYjgzOWU0MmZjYWNjNGU0ZjFmMTZjOGRkNTk2MzBmMWIzYmY3YjI3Yzg2N2MifSwgImRpZ2VzdCI6ICIzYmVkYmFkZjQ4ZjNlMmIzMjZjNDJiNWEzMWM0ZjI5N2U4NzI3NmQ0OWE3MTBiODIyMDhkYmNiMjk3OWZiY2MwIiwgImluc3RhbGxzIjogeyJweXRob24iOiB7ImZpbGUiOiAidXYubG9jayIsICJpbnN0YWxsZXIiOiAidXYiLCAiaXNTdGFsZSI6IHRydWUsICJtZW1iZXJzIjogWyIiXSwgIndhbnRzIjogeyJyZXF1aXJlcy1weXRob24iOiAiPj0zLjExIn0sICJ3YXJuaW5ncyI6IFsidXYubG9jayBpcyBvdXQgb2YgZGF0ZSwgc28gaXRzIHZlcnNpb25zIGFyZSBrZXB0IG9ubHkgd2hlcmUgdGhleSBzdGlsbCBmaXQ7IHJ1biBgdXYgbG9ja2AgYW5kIGNvbW1pdCBpdCJdfX0sICJvcmlnaW4iOiAiNDljY2NiNjIyY2RlOGJmNCIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjQ2WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:47Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 45247a441105ba96
    serverless.kyma-project.io/function-name: stale
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  name: stale-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: stale
    uid: 29736015-569e-4834-886b-15a039bed1df
  uid: ceeff67c-1677-4603-a17a-aa69e38ea23f
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  versions.gz: H4sIAAAAAAAAA0tJzc23tTXUM9Az4AIAIuEBTQwAAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:46Z'
  labels:
    gitfn.dev/versions: '1'
    serverless.kyma-project.io/function-name: stale
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  name: stale-versions-875e33502c0d32d3
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: stale
    uid: 29736015-569e-4834-886b-15a039bed1df
  uid: 8b2b5946-9267-4eaa-820f-496c90ea3b32
type: gitfn.dev/versions
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+2TTU/DMAyGd86v8K0gsZKUsUm9wxFuXBAH03pqWJpEiVut/560TEjjwmnjQ30uzmsnshX53Xa2Yu1sPmBrFqdBJtar1RQTX6Ms1urzPOWVXKnbBcgTzXNEFxkDwDla/UbQ6ycKMW1ACZFCT8FQjPluaHHpg3ujinPtrnuFxjdYiJ22dQn3h60RLTHWyFgKAIstlcC4F9FTNWbI9mNYHkqPD3dJAfRouiQzlSUZnDGu43KqpI6vyNMwMo7FzrIen/qBG2dvVCF++sP+GQ3a2lDI/XC6Ht/5X8nNsf/lZr0pZv+fA916FxhcFC7mya86OPucJadmL6KmLbSo7QX1ZPkKKmeZ9nz54dVA3AUL093ZlTMzMzN/jXdyPNApAAwAAA==
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: tax
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  name: tax-bundle-39d9252a17c6f35c
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tax
    uid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  uid: 4bd7e66f-cced-4259-ab7b-0b7cbbc54ac9
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogIjYzMGJhMTkyMTA5NTc2ZWMiLCAic291cmNlIjogImUxMDgwOGQ0Mzk3NWRjNDAifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsidGF4LWJ1bmRsZS0zOWQ5MjUyYTE3YzZmMzVjIl0sICJzaGEyNTYiOiAiN2U0MTNmMDczM2M2YjA4NzljMzM0MGZmN2RlN2Y4NzM0YTcwZWNmNzAxZGZkM2EwOGY5ZjU5MTZhNzQ2MjU1MSIsICJzaXplIjogMjk4fSwgImNvbW1pdCI6ICJjODA5MWMyNDMyMDg3OTBhNjliNzQ4YWRmYWQwMDgxMDY1ZjQwNmE1IiwgImRpZ2VzdCI6ICI0ZDlhYjMzODZkZDJmNTMwNzAxZTJlMDYyNjUzMGE4MGNkYjcwN2I2ZGNkYTZkMTMzNmYxNTc5MzM2MjI0MjM4IiwgImluc3RhbGxzIjoge30sICJtYW5pZmVzdCI6ICJ7XCJlbnZcIjpbe1wibmFtZVwiOlwiT05FXCIsXCJ2YWx1ZVwiOlwiMVwifV0sXCJyb2xsb3V0XCI6e1wicHJvYmF0aW9uXCI6XCIwc1wifSxcInJ1bnRpbWVcIjpcInB5dGhvbjMxMlwifSIsICJvcmlnaW4iOiAiMWEyMDQyODAxNDZhYWEzOSIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgInNvdXJjZSI6ICIzNjQ0YWY4MDBhNDdlZDM0IiwgInRhcmdldCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsidGF4LWJ1bmRsZS0zOWQ5MjUyYTE3YzZmMzVjIl0sICJzaGEyNTYiOiAiN2U0MTNmMDczM2M2YjA4NzljMzM0MGZmN2RlN2Y4NzM0YTcwZWNmNzAxZGZkM2EwOGY5ZjU5MTZhNzQ2MjU1MSIsICJzaXplIjogMjk4fSwgImNvbW1pdCI6ICJjODA5MWMyNDMyMDg3OTBhNjliNzQ4YWRmYWQwMDgxMDY1ZjQwNmE1IiwgImRpZ2VzdCI6ICI0ZDlhYjMzODZkZDJmNTMwNzAxZTJlMDYyNjUzMGE4MGNkYjcwN2I2ZGNkYTZkMTMzNmYxNTc5MzM2MjI0MjM4IiwgImluc3RhbGxzIjoge30sICJtYW5pZmVzdCI6ICJ7XCJlbnZcIjpbe1wibmFtZVwiOlwiT05FXCIsXCJ2YWx1ZVwiOlwiMVwifV0sXCJyb2xsb3V0XCI6e1wicHJvYmF0aW9uXCI6XCIwc1wifSxcInJ1bnRpbWVcIjpcInB5dGhvbjMxMlwifSIsICJvcmlnaW4iOiAiMWEyMDQyODAxNDZhYWEzOSIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifX0sICJoaXN0b3J5IjogW3siYnVuZGxlIjogeyJwYXJ0cyI6IFsidGF4LWJ1bmRsZS0zOWQ5MjUyYTE3YzZmMzVjIl0sICJzaGEyNTYiOiAiN2U0MTNmMDczM2M2YjA4NzljMzM0MGZmN2RlN2Y4NzM0YTcwZWNmNzAxZGZkM2EwOGY5ZjU5MTZhNzQ2MjU1MSIsICJzaXplIjogMjk4fSwgImNvbW1pdCI6ICJjODA5MWMyNDMyMDg3OTBhNjliNzQ4YWRmYWQwMDgxMDY1ZjQwNmE1IiwgImRpZ2VzdCI6ICI0ZDlhYjMzODZkZDJmNTMwNzAxZTJlMDYyNjUzMGE4MGNkYjcwN2I2ZGNkYTZkMTMzNmYxNTc5MzM2MjI0MjM4IiwgImluc3RhbGxzIjoge30sICJtYW5pZmVzdCI6ICJ7XCJlbnZcIjpbe1wibmFtZVwiOlwiT05FXCIsXCJ2YWx1ZVwiOlwiMVwifV0sXCJyb2xsb3V0XCI6e1wicHJvYmF0aW9uXCI6XCIwc1wifSxcInJ1bnRpbWVcIjpcInB5dGhvbjMxMlwifSIsICJvcmlnaW4iOiAiMWEyMDQyODAxNDZhYWEzOSIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUzOjMxWiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: dc57c65fc00f79e5
    serverless.kyma-project.io/function-name: tax
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  name: tax-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tax
    uid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  uid: 10b3bbfc-636c-47d5-8e26-f0bfe6912479
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:54:02Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: tested
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  name: tested-bundle-1a08dcc60abcc713
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tested
    uid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  uid: d243af68-c2df-4bab-8f94-734717d0cefa
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/+3SUQuDIBAA4J77FYdPBcPZiIL9m1g3FEpFr9Ve9ttnEQv23jaY38vhqXeHKBvddui4vSe7EUFVlksM3qM4Fa+9NV9XdZGA2G+kzeCpcQCfaPWLVG+NIzD+AKR6TNMWr9A3Smd4Q00HuBhNOFF+TiEYpeownOa2IclxUp58ti1t+E2DR5exx1GarmX5em821+e+Q7SZ4EW+5B3S4DQwGg1Lv/0WURRF/+QJVlhRRAAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:54:03Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: tested
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  name: tested-bundle-2ff4f43d47a87222
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tested
    uid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  uid: 1112102e-f330-4e40-b371-3c45ba500b24
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJjYW5kaWRhdGUiOiB7ImJ1bmRsZSI6IHsicGFydHMiOiBbInRlc3RlZC1idW5kbGUtMmZmNGY0M2Q0N2E4NzIyMiJdLCAic2hhMjU2IjogIjVjMjI1YzZlZTA3YjE4NjgzZjk0MmRiNzc4ZGQ3ZDM3NDZkYzQ2N2E2NjdiYzMzMDMwMzIwNWNlMTU2MjI2MTQiLCAic2l6ZSI6IDE4OH0sICJjb21taXQiOiAiM2Q0MjJmNWU5MWNiM2RkMmQ1MzBhMjYyOTIwZjM2ZTQwOWY0YTNjNyIsICJkaWdlc3QiOiAiYTk4Y2NmZjc3ZWY0ZTFiOGQ1MzRmODBmYWNhYzdmZDMxOTc1ZjJhNTAzYmRjZDNjOTMzNmRhNjU5MmE5Y2FiNyIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjJmMTYxYzcwYTM3OGU1YzAiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImUxMzA1YjQzNGNhZjAwNmUiLCAic291cmNlIjogIjE3MTY5YjI2OTZlZDJhZWMifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsidGVzdGVkLWJ1bmRsZS0yZmY0ZjQzZDQ3YTg3MjIyIl0sICJzaGEyNTYiOiAiNWMyMjVjNmVlMDdiMTg2ODNmOTQyZGI3NzhkZDdkMzc0NmRjNDY3YTY2N2JjMzMwMzAzMjA1Y2UxNTYyMjYxNCIsICJzaXplIjogMTg4fSwgImNvbW1pdCI6ICIzZDQyMmY1ZTkxY2IzZGQyZDUzMGEyNjI5MjBmMzZlNDA5ZjRhM2M3IiwgImRpZ2VzdCI6ICJhOThjY2ZmNzdlZjRlMWI4ZDUzNGY4MGZhY2FjN2ZkMzE5NzVmMmE1MDNiZGNkM2M5MzM2ZGE2NTkyYTljYWI3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiMmYxNjFjNzBhMzc4ZTVjMCIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgInJvbGxpbmdTaW5jZSI6ICIyMDI3LTAxLTAyVDEwOjU0OjAzLjQ2NloiLCAic291cmNlIjogIjAyYjdmM2Q1MGI4MTg3MTciLCAidGFyZ2V0IjogeyJidW5kbGUiOiB7InBhcnRzIjogWyJ0ZXN0ZWQtYnVuZGxlLTFhMDhkY2M2MGFiY2M3MTMiXSwgInNoYTI1NiI6ICIwNGMyNDRlNDJhMjA1ZmQ0YTk2MmJkZGNlYzRhZWMxYjdlYTZkMGU2ZmFkNjM0ZWU1ZTk3NGZhZTdjYjM4NmM0IiwgInNpemUiOiAxMjh9LCAiY29tbWl0IjogIjA4OTk1YzRjYWVjZmIwOTNlYjRiODQ2ZDNkMmNlY2YzMGNiYTE1Y2QiLCAiZGlnZXN0IjogIjFlOTdkNDY1NTM0Y2QxMjE2Yjk2ZWU4YzJkOTJiZDY2MWM2ZmE5NTFjOGZhYjExNWFlY2ZiZWMxODIyNGZkYTciLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICIyZjE2MWM3MGEzNzhlNWMwIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9fSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJ0ZXN0ZWQtYnVuZGxlLTFhMDhkY2M2MGFiY2M3MTMiXSwgInNoYTI1NiI6ICIwNGMyNDRlNDJhMjA1ZmQ0YTk2MmJkZGNlYzRhZWMxYjdlYTZkMGU2ZmFkNjM0ZWU1ZTk3NGZhZTdjYjM4NmM0IiwgInNpemUiOiAxMjh9LCAiY29tbWl0IjogIjA4OTk1YzRjYWVjZmIwOTNlYjRiODQ2ZDNkMmNlY2YzMGNiYTE1Y2QiLCAiZGlnZXN0IjogIjFlOTdkNDY1NTM0Y2QxMjE2Yjk2ZWU4YzJkOTJiZDY2MWM2ZmE5NTFjOGZhYjExNWFlY2ZiZWMxODIyNGZkYTciLCAiaW5zdGFsbHMiOiB7fSwgIm9yaWdpbiI6ICIyZjE2MWM3MGEzNzhlNWMwIiwgInNlcnZlZEF0IjogIjIwMjctMDEtMDJUMTA6NTQ6MDJaIiwgInN1YmplY3QiOiAiQ2hhbmdlIHRoZSBmdW5jdGlvbiJ9XX0=
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:54:02Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 4264d55f19eefad1
    serverless.kyma-project.io/function-name: tested
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  name: tested-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tested
    uid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  uid: 41fdb2af-3879-47f8-bf73-50294ae0f77f
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cur5eanqXAPt1FEwCkbBKBgFVAQAFGxqNgAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:52Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: watched
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  name: watched-bundle-2eb9a7462fe9188f
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: watched
    uid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  uid: 62fe31ff-46ea-4333-b8f3-bd7c7a91b6c3
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  part: H4sIAAAAAAAA/8tIzEvJSS3SK6hkoBkwAAIzExMwDQTotIGBqTGCDRY3NzM3YlAwoJ2TEKC0uCSxSEGBHlYNRpCSmqaQm5iZp5FalppXoqOQnJ9XklpRomnFpQAERaklpUV5Cuol5fnqXAPt1FEwCkbBKBgFVAQAqn8RSwAIAAA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:53Z'
  labels:
    gitfn.dev/bundle: '1'
    serverless.kyma-project.io/function-name: watched
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  name: watched-bundle-947c5de71f492095
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: watched
    uid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  uid: 1ebdb841-cdf4-4dca-86ad-5f8339b56c7e
type: gitfn.dev/bundle
---
apiVersion: v1
data:
  record.json: eyJyb2xsb3V0IjogeyJmb3JtYXRWZXJzaW9uIjogMSwgImluVXNlIjogeyJyZXN0IjogImQ1MGIyMjQyNDU1N2E1ZjMiLCAic291cmNlIjogIjc1NzkwYjdlYmNjZDJlYWQifSwgImxhdGVzdCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsid2F0Y2hlZC1idW5kbGUtOTQ3YzVkZTcxZjQ5MjA5NSJdLCAic2hhMjU2IjogImEyYzQxY2VkN2Y4YzM4NmE5MzZkMzFhODZiZTkxZTMxZDcxOTE1OWJhZWJlZTAwYmY4NzdjZTcxZjQ2NzdkM2IiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiOGU1NDNmMGIzNjg2N2QwMTU2MDg0NjAwMGUxOTVjZmU4ZTk3ZmI0YSIsICJkaWdlc3QiOiAiMWEzYzM5MWU0NDkzNzhkY2Q1ZmE0NmQwMTFkMjQ0NmVmMjE0Mzk1ZDdjM2VhMzdiZTYxNWQ3YWIyOWIxMzUyMCIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjQ1MDhlNjJjNGQwYmNiYzUiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJyb2xsaW5nU2luY2UiOiAiMjAyNy0wMS0wMlQxMDo1Mjo1My41NDZaIiwgInNvdXJjZSI6ICI4NmEzMjJmZWRkY2MyZWVmIiwgInRhcmdldCI6IHsiYnVuZGxlIjogeyJwYXJ0cyI6IFsid2F0Y2hlZC1idW5kbGUtOTQ3YzVkZTcxZjQ5MjA5NSJdLCAic2hhMjU2IjogImEyYzQxY2VkN2Y4YzM4NmE5MzZkMzFhODZiZTkxZTMxZDcxOTE1OWJhZWJlZTAwYmY4NzdjZTcxZjQ2NzdkM2IiLCAic2l6ZSI6IDEyOH0sICJjb21taXQiOiAiOGU1NDNmMGIzNjg2N2QwMTU2MDg0NjAwMGUxOTVjZmU4ZTk3ZmI0YSIsICJkaWdlc3QiOiAiMWEzYzM5MWU0NDkzNzhkY2Q1ZmE0NmQwMTFkMjQ0NmVmMjE0Mzk1ZDdjM2VhMzdiZTYxNWQ3YWIyOWIxMzUyMCIsICJpbnN0YWxscyI6IHt9LCAib3JpZ2luIjogIjQ1MDhlNjJjNGQwYmNiYzUiLCAic3ViamVjdCI6ICJDaGFuZ2UgdGhlIGZ1bmN0aW9uIn0sICJ1bnByb3ZlbiI6IFsiMWEzYzM5MWU0NDkzNzhkY2Q1ZmE0NmQwMTFkMjQ0NmVmMjE0Mzk1ZDdjM2VhMzdiZTYxNWQ3YWIyOWIxMzUyMCJdfSwgImhpc3RvcnkiOiBbeyJidW5kbGUiOiB7InBhcnRzIjogWyJ3YXRjaGVkLWJ1bmRsZS05NDdjNWRlNzFmNDkyMDk1Il0sICJzaGEyNTYiOiAiYTJjNDFjZWQ3ZjhjMzg2YTkzNmQzMWE4NmJlOTFlMzFkNzE5MTU5YmFlYmVlMDBiZjg3N2NlNzFmNDY3N2QzYiIsICJzaXplIjogMTI4fSwgImNvbW1pdCI6ICI4ZTU0M2YwYjM2ODY3ZDAxNTYwODQ2MDAwZTE5NWNmZThlOTdmYjRhIiwgImRpZ2VzdCI6ICIxYTNjMzkxZTQ0OTM3OGRjZDVmYTQ2ZDAxMWQyNDQ2ZWYyMTQzOTVkN2MzZWEzN2JlNjE1ZDdhYjI5YjEzNTIwIiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNDUwOGU2MmM0ZDBiY2JjNSIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjU0WiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifSwgeyJidW5kbGUiOiB7InBhcnRzIjogWyJ3YXRjaGVkLWJ1bmRsZS0yZWI5YTc0NjJmZTkxODhmIl0sICJzaGEyNTYiOiAiMDRjMjQ0ZTQyYTIwNWZkNGE5NjJiZGRjZWM0YWVjMWI3ZWE2ZDBlNmZhZDYzNGVlNWU5NzRmYWU3Y2IzODZjNCIsICJzaXplIjogMTI4fSwgImNvbW1pdCI6ICIwNTI1OTBmNmNlM2NlYjAzMzJhYzgxYjBjZGI3MDc2OGE2ZDZiMTI3IiwgImRpZ2VzdCI6ICIxZTk3ZDQ2NTUzNGNkMTIxNmI5NmVlOGMyZDkyYmQ2NjFjNmZhOTUxYzhmYWIxMTVhZWNmYmVjMTgyMjRmZGE3IiwgImluc3RhbGxzIjoge30sICJvcmlnaW4iOiAiNDUwOGU2MmM0ZDBiY2JjNSIsICJzZXJ2ZWRBdCI6ICIyMDI3LTAxLTAyVDEwOjUyOjUzWiIsICJzdWJqZWN0IjogIkNoYW5nZSB0aGUgZnVuY3Rpb24ifV19
kind: Secret
metadata:
  creationTimestamp: '2027-01-02T10:52:53Z'
  labels:
    gitfn.dev/rollout: '1'
    gitfn.dev/state: 9de65d28ebbd9d29
    serverless.kyma-project.io/function-name: watched
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  name: watched-rollout
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: watched
    uid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  uid: 6ae4c3bd-2299-4adc-98eb-7a08b65f9931
type: gitfn.dev/rollout
---
apiVersion: v1
data:
  known_hosts: '[127.0.0.1]:55085 ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIK/hNM4JB5KiNow/ouTHwuIW8Q+8vGJXAQOdC8/hTlPg

    '
kind: ConfigMap
metadata:
  creationTimestamp: '2027-01-02T10:52:41Z'
  labels:
    gitfn.dev/format: '1'
  name: gitfn-known-hosts
  namespace: released-2
  uid: cf7b09af-063d-49e1-8695-3914a0ffc459
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:54Z'
  labels:
    serverless.kyma-project.io/function-name: alarmed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  name: alarmed
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: alarmed
    uid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  uid: 90308a34-0dfd-4f33-b14b-f0b49e1c127e
spec:
  clusterIP: 10.96.127.157
  clusterIPs:
  - 10.96.127.157
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: alarmed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:53:30Z'
  labels:
    serverless.kyma-project.io/function-name: events
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  name: events
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: events
    uid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  uid: 6563ff98-4c3f-4fe3-935f-5c5e0f659e4a
spec:
  clusterIP: 10.96.48.67
  clusterIPs:
  - 10.96.48.67
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: events
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:50Z'
  labels:
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  name: failed
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failed
    uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  uid: f5e5d5c0-7740-439c-b165-1c98397f044c
spec:
  clusterIP: 10.96.69.121
  clusterIPs:
  - 10.96.69.121
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:58Z'
  labels:
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  name: failing
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failing
    uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  uid: 9f9043b5-a91e-4c83-9566-3bb5eb3fac94
spec:
  clusterIP: 10.96.187.160
  clusterIPs:
  - 10.96.187.160
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:39Z'
  labels:
    serverless.kyma-project.io/function-name: fallback
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  name: fallback
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: fallback
    uid: 07c524d1-24fc-4896-8567-43107d160c4f
  uid: b17fa2c3-03b5-4f0a-a45d-74ed81826046
spec:
  clusterIP: 10.96.34.61
  clusterIPs:
  - 10.96.34.61
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: fallback
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:47Z'
  labels:
    serverless.kyma-project.io/function-name: held
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  name: held
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: held
    uid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  uid: 8142d9e1-981f-48a5-a2f9-4a35da008fd0
spec:
  clusterIP: 10.96.122.241
  clusterIPs:
  - 10.96.122.241
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: held
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:44Z'
  labels:
    serverless.kyma-project.io/function-name: large
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  name: large
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: large
    uid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  uid: f2c3abf8-6095-4c09-b89a-2e820d9527ce
spec:
  clusterIP: 10.96.50.242
  clusterIPs:
  - 10.96.50.242
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: large
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:42Z'
  labels:
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: d83196a1-f8ba-4591-8e9c-a032b952cc21
spec:
  clusterIP: 10.96.101.229
  clusterIPs:
  - 10.96.101.229
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:53:05Z'
  labels:
    serverless.kyma-project.io/function-name: outage
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  name: outage
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: outage
    uid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  uid: 00775584-68db-4096-9ec4-812cf47709c4
spec:
  clusterIP: 10.96.127.79
  clusterIPs:
  - 10.96.127.79
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: outage
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    gitfn.dev/user-keys: '{"labels": ["gitfn.dev/set"]}'
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/set: shop
    serverless.kyma-project.io/function-name: prices
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  name: prices
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices
    uid: 26c56168-3077-41bc-b106-27b6055b6728
  uid: f48f11f2-02f6-4de4-a89e-2174d3643ddf
spec:
  clusterIP: 10.96.125.33
  clusterIPs:
  - 10.96.125.33
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: prices
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    gitfn.dev/user-keys: '{"labels": ["gitfn.dev/preview", "gitfn.dev/set"]}'
  creationTimestamp: '2027-01-02T10:54:01Z'
  labels:
    gitfn.dev/preview: '1'
    gitfn.dev/set: shop
    serverless.kyma-project.io/function-name: prices-pr-1
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  name: prices-pr-1
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices-pr-1
    uid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  uid: 66d7b864-a889-49ec-8fad-1ee141df2ec1
spec:
  clusterIP: 10.96.89.222
  clusterIPs:
  - 10.96.89.222
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: prices-pr-1
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:53:26Z'
  labels:
    serverless.kyma-project.io/function-name: sleeper
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  name: sleeper
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: sleeper
    uid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  uid: 62ff2858-a8f1-431c-9c2c-7343948a787b
spec:
  clusterIP: 10.96.242.72
  clusterIPs:
  - 10.96.242.72
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: sleeper
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:45Z'
  labels:
    serverless.kyma-project.io/function-name: stale
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  name: stale
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: stale
    uid: 29736015-569e-4834-886b-15a039bed1df
  uid: 8ffe6891-9215-4a6c-a9f0-5dcc1c343acb
spec:
  clusterIP: 10.96.242.193
  clusterIPs:
  - 10.96.242.193
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: stale
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    gitfn.dev/user-keys: '{"labels": ["gitfn.dev/set"]}'
  creationTimestamp: '2027-01-02T10:53:31Z'
  labels:
    gitfn.dev/set: shop
    serverless.kyma-project.io/function-name: tax
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  name: tax
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tax
    uid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  uid: 69d779e2-8b6e-400d-b6ff-7cc665643661
spec:
  clusterIP: 10.96.89.114
  clusterIPs:
  - 10.96.89.114
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: tax
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:54:02Z'
  labels:
    serverless.kyma-project.io/function-name: tested
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  name: tested
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tested
    uid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  uid: 7fcca83a-6fb2-4f99-a8d4-18012c24ee30
spec:
  clusterIP: 10.96.141.128
  clusterIPs:
  - 10.96.141.128
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: tested
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2027-01-02T10:52:52Z'
  labels:
    serverless.kyma-project.io/function-name: watched
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  name: watched
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: watched
    uid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  uid: 2bc16495-dbed-4a38-8f92-ff88e6478b60
spec:
  clusterIP: 10.96.131.113
  clusterIPs:
  - 10.96.131.113
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8080
  selector:
    serverless.kyma-project.io/function-name: watched
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: deployment
    serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '2'
    gitfn.dev/commit: 638d6b5b5e0ce70cffbccf3f1bd1b76c5db69899
  creationTimestamp: '2027-01-02T10:52:54Z'
  generation: 2
  labels:
    serverless.kyma-project.io/function-name: alarmed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  name: alarmed
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: alarmed
    uid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  uid: 4388e176-268a-461d-b98d-f449f6660852
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: alarmed
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 638d6b5b5e0ce70cffbccf3f1bd1b76c5db69899
        gitfn.dev/digest: 7ddd412142457167955015805342f059fee78b85814f09d37aff2b7413487912
        gitfn.dev/template-hash: 6f9c56988c0676ba
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: alarmed
        serverless.kyma-project.io/function-name: alarmed
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: alarmed
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: alarmed
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: a987703e-a8b9-45e7-a93e-6a08a2a6746e
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: alarmed-bundle-42f04a5c0df1f5a9
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:54Z'
    lastUpdateTime: '2027-01-02T10:52:54Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:54Z'
    lastUpdateTime: '2027-01-02T10:52:55Z'
    message: ReplicaSet "alarmed-7f4b856f54" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
  creationTimestamp: '2027-01-02T10:53:30Z'
  generation: 1
  labels:
    serverless.kyma-project.io/function-name: events
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  name: events
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: events
    uid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  uid: adb42759-2cb7-49c5-a6ad-c28a13610d66
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: events
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
        gitfn.dev/template-hash: 995feccb50eb0fe6
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: events
        serverless.kyma-project.io/function-name: events
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: events
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: events
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: events-bundle-4d097980675c51f9
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:53:30Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: ReplicaSet "events-8569945c54" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
  creationTimestamp: '2027-01-02T10:53:30Z'
  generation: 1
  labels:
    serverless.kyma-project.io/function-name: events
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: consumer
    serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  name: events-triggers-8d2b7a
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: events
    uid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
  uid: 0e32fe50-0246-448c-9362-9e067f539464
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: events
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: consumer
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        gitfn.dev/consumer-plan: 94003d38c6d48ff5
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        serverless.kyma-project.io/function-name: events
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: consumer
        serverless.kyma-project.io/uuid: 3f65bd20-d8b4-4537-aeaa-b83bf475ddc5
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - gitfn
        - consumer
        env:
        - name: GITFN_CONSUMER
          value: '{"namespace":"released-2","function":"events","url":"http://events.released-2.svc/","triggers":[{"name":"new","kafka":{"brokers":["kafka:9092"],"topic":"orders"}}]}'
        image: localhost/gitfn-controller:0.1.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: /report
            port: 8080
            scheme: HTTP
          periodSeconds: 20
          successThreshold: 1
          timeoutSeconds: 10
        name: consumer
        resources:
          limits:
            cpu: '1'
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 96Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 120
          httpGet:
            path: /report
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 10
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 45
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:53:30Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: ReplicaSet "events-triggers-8d2b7a-78b9df487" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '3'
    gitfn.dev/commit: 9f3f82797ae40296efeddf6353ca9d09a5337634
  creationTimestamp: '2027-01-02T10:52:50Z'
  generation: 3
  labels:
    serverless.kyma-project.io/function-name: failed
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  name: failed
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failed
    uid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  uid: baec16e3-b9a6-49d0-98ff-eb4114611c33
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: failed
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 9f3f82797ae40296efeddf6353ca9d09a5337634
        gitfn.dev/digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
        gitfn.dev/template-hash: cf6302739c6352f2
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: failed
        serverless.kyma-project.io/function-name: failed
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: failed
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: failed
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 1a87c6c5-aee3-4b92-8667-b49f72f7a960
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: failed-bundle-d276b3d5a5601118
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:50Z'
    lastUpdateTime: '2027-01-02T10:52:50Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:50Z'
    lastUpdateTime: '2027-01-02T10:52:52Z'
    message: ReplicaSet "failed-fc4f4b7d4" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '3'
    gitfn.dev/commit: 01662282bff80be3c0fa9bea9ce5a7217a6e4d59
  creationTimestamp: '2027-01-02T10:52:58Z'
  generation: 3
  labels:
    serverless.kyma-project.io/function-name: failing
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  name: failing
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: failing
    uid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  uid: 75c6e490-c987-47e3-8da2-3924c7df0cb5
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: failing
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 01662282bff80be3c0fa9bea9ce5a7217a6e4d59
        gitfn.dev/digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
        gitfn.dev/template-hash: f5ff633c9ddb4e89
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: failing
        serverless.kyma-project.io/function-name: failing
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: failing
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: failing
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 7505e2c2-c1de-410a-8ae2-138b8c0d961d
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: failing-bundle-4c5c18862553d853
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:59Z'
    lastUpdateTime: '2027-01-02T10:52:59Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:58Z'
    lastUpdateTime: '2027-01-02T10:53:06Z'
    message: ReplicaSet "failing-6b748b568d" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '3'
    gitfn.dev/commit: 078376a0c3fc86c750328f66179ce7ec7c643712
  creationTimestamp: '2027-01-02T10:52:39Z'
  generation: 3
  labels:
    serverless.kyma-project.io/function-name: fallback
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  name: fallback
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: fallback
    uid: 07c524d1-24fc-4896-8567-43107d160c4f
  uid: b2d9a2cf-0a52-4efc-8b0a-ddc5772712a4
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: fallback
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 078376a0c3fc86c750328f66179ce7ec7c643712
        gitfn.dev/digest: 84745e1e36d4396f3382e6d8010839218bb41e3245de43d60e2d5f8567e5b413
        gitfn.dev/template-hash: 264411abbcacc6c9
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: fallback
        serverless.kyma-project.io/function-name: fallback
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: fallback
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      serviceAccount: functions
      serviceAccountName: functions
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: fallback
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 07c524d1-24fc-4896-8567-43107d160c4f
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: fallback-bundle-17b030706139f508
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:39Z'
    lastUpdateTime: '2027-01-02T10:52:39Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:39Z'
    lastUpdateTime: '2027-01-02T10:52:41Z'
    message: ReplicaSet "fallback-86d9cff958" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '3'
    gitfn.dev/commit: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
  creationTimestamp: '2027-01-02T10:52:47Z'
  generation: 3
  labels:
    serverless.kyma-project.io/function-name: held
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  name: held
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: held
    uid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  uid: 9ecb2e00-f535-4a98-8c9f-45ac89541910
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: held
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: d9c3c5b3bcfc93baa82176d9ed0bcc56a4ece248
        gitfn.dev/digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
        gitfn.dev/template-hash: e17b11c79cd68831
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: held
        serverless.kyma-project.io/function-name: held
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: held
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: held
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 77cd2574-5a2b-4395-a51e-e29a632b51bd
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: held-bundle-a88a291394b925fc
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:48Z'
    lastUpdateTime: '2027-01-02T10:52:48Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:47Z'
    lastUpdateTime: '2027-01-02T10:52:50Z'
    message: ReplicaSet "held-5468d9bb78" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '2'
    gitfn.dev/commit: 49f0c0799727586128486002f4fa9a11e397f3e8
  creationTimestamp: '2027-01-02T10:52:44Z'
  generation: 2
  labels:
    serverless.kyma-project.io/function-name: large
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  name: large
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: large
    uid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  uid: bac63e5a-07f7-4de7-b715-731da30baf9b
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: large
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 49f0c0799727586128486002f4fa9a11e397f3e8
        gitfn.dev/digest: 77a22df0fb0a6eb7bf23e2d53df9cf9ed733a5821d25253fb310639b3892fda3
        gitfn.dev/stored: source:f42b08bbbc42dcdbfd356c2c444069212feb428ecbeb81e7c7dc6fc6254e4f25
        gitfn.dev/template-hash: 283e014ddad8a191
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: large
        serverless.kyma-project.io/function-name: large
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: large
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      initContainers:
      - command:
        - sh
        - -c
        - "transfer() {\n  token=$$GITFN_MOUNTS/store/token\n  if has curl; then\n    code=$$(printf 'Authorization: Bearer %s\\n' \"$$(cat \"$$token\")\" |\n      curl -q -s --noproxy '*' -H @- -H Expect: --connect-timeout \"$$2\" -y \"$$2\" -Y 1 \\\n        -w '%{http_code}' -o \"$$answer\" $${3:+-T \"$$3\"} \"$$1\") && echo \"$$code\"\n  elif [ \"$${GITFN_TRANSFER_PY-}\" ] && has python3; then\n    python3 -ISc \"$$GITFN_TRANSFER_PY\" \"$$1\" \"$$2\" \"$$token\" \"$$answer\" \"$${3-}\"\n  elif [ \"$${GITFN_TRANSFER_JS-}\" ] && has node; then\n    NODE_OPTIONS='' node -e \"$$GITFN_TRANSFER_JS\" \"$$1\" \"$$2\" \"$$token\" \"$$answer\" \"$${3-}\"\n  else\n    echo \"to call it, the image needs curl, python3 or node\" >\"$$answer\"\n    echo nothing\n  fi\n}\nask() {\n  rm -f \"$$answer\"\n  status=$$({ transfer \"$$GITFN_STORE/$$1$${3:+?sha256=$$(sha256 <\"$$3\")}\" \"$$2\" \"$${3-}\" || :; } 2>/dev/null)\n}\nlast_answer() {\n  case $$status in\n    '') echo \"the store did not answer\"\
          \ ;;\n    *) echo \"the store answered $$status: $$(head -c 300 \"$$answer\")\" ;;\n  esac\n}\nlog=$$TMPDIR/log\nfail() {\n  printf '%s\\n' \"$$2\" >\"$$INSTALL_MESSAGE\"\n  printf '%s\\n' \"$$2\" >&2\n  exit \"$$1\"\n}\nlogged() {\n  { code=0; \"$$@\" 2>&1 || code=$$?; echo $$code >\"$$log.code\"; } |\n    while IFS= read -r line || [ \"$$line\" ]; do\n      case $$line in\n        *://*) line=$$(printf %s \"$$line\" | sed -E 's|://[^/ ]*@|://|g; s|(://[^/? ]*)[/?][^ ]*|\\1/...|g') ;;\n      esac\n      printf '%s\\n' \"$$line\"\n    done | tee \"$$log\"\n  return \"$$(cat \"$$log.code\")\"\n}\ntarget=$$GITFN_TARGET\nanswer=$$TMPDIR/answer\nbrief=2 patience=20\nsource_attempts=60\nhas() { command -v \"$$1\" >/dev/null; }\nsha256() { sha256sum | cut -d' ' -f1; }\nempty() {\n  chmod -R u+w \"$$1\" 2>/dev/null || :\n  rm -rf \"$${1:?}\"/* \"$$1\"/.[!.]* \"$$1\"/..?* 2>/dev/null || :\n}\nunpack_source() {\n  if [ \"$$GITFN_SOURCE\" ]; then\n    download_source\n    tar -xzomf \"$$answer\"\
          \ -C \"$$1\"\n  else\n    cat \"$$GITFN_MOUNTS\"/bundle/* | tar -xzomf - -C \"$$1\"\n  fi\n}\ndownload_source() {\n  attempts=0\n  until ask \"sources/$$GITFN_SOURCE\" \"$$patience\" && [ \"$$status\" = 200 ]; do\n    [ $$attempts -gt 0 ] || echo \"Waiting for the source: $$(last_answer)\"\n    [ $$((attempts += 1)) -lt $$source_attempts ] ||\n      fail 1 \"the source is too large for Secrets and comes from the controller, but $$(last_answer)\"\n    sleep 1\n  done\n  [ \"$$(sha256 <\"$$answer\")\" = \"$$GITFN_SOURCE\" ] || fail 1 \"the store sent a damaged source\"\n}\nplatform() {\n  toolchain=$$({ cat /etc/os-release; \"$$GITFN_TOOLCHAIN\" --version; } 2>/dev/null | sha256)\n  printf '%s-%.12s' \"$$(uname -m)\" \"$$toolchain\"\n}\ndownload_layer() {\n  [ \"$$GITFN_STORE\" ] || return 1\n  layer=layers/$$GITFN_LAYER/$$(platform)\n  ask \"$$layer\" $$brief\n  [ \"$$status\" != 409 ] || echo \"Waiting for another pod to make the layer\"\n  while [ \"$$status\" = 409 ]; do\n  \
          \  sleep 1\n    ask \"$$layer\" $$brief\n  done\n  if [ \"$$status\" != 200 ]; then\n    echo \"Making the layer: $$(last_answer)\"\n    [ \"$$status\" ] || patience=$$brief\n    return 1\n  fi\n  unpack_layer && return\n  echo \"Making the layer: the stored one does not unpack\"\n  empty \"$$target\"\n  return 1\n}\nunpack_layer() {\n  if [ -z \"$$GITFN_LAYER_IS_WHOLE\" ]; then\n    tar -xzof \"$$answer\" -C \"$$target\"\n  elif [ \"$$GITFN_LIBRARIES\" = .local ]; then\n    tar -xzomf \"$$answer\" -C \"$$target\" --exclude ./.local && tar -xzof \"$$answer\" -C \"$$target\" ./.local\n  else\n    tar -xzomf \"$$answer\" -C \"$$target\"\n  fi\n}\nupload_layer() {\n  cd \"$$target\"\n  set --\n  if [ \"$$GITFN_LAYER_IS_WHOLE\" ]; then\n    for name in ./* ./.[!.]* ./..?*; do\n      if [ -e \"$$name\" ] || [ -L \"$$name\" ]; then set -- \"$$@\" \"$$name\"; fi\n    done\n  else\n    set -- \"./$$GITFN_LIBRARIES\"\n  fi\n  { tar -cf - \"$$@\" || touch \"$$TMPDIR/incomplete\"; } | gzip\
          \ -1 >\"$$TMPDIR/layer\" &&\n    [ ! -f \"$$TMPDIR/incomplete\" ] || { echo \"The layer is not kept: it cannot be packed\"; return; }\n  ask \"$$layer\" \"$$patience\" \"$$TMPDIR/layer\"\n  case $$status in\n    20?) echo \"The layer is in the store\" ;;\n    *) echo \"The layer is not kept: $$(last_answer)\" ;;\n  esac\n}\nprepare() {\n  empty \"$$target\"\n  empty \"$$TMPDIR\"\n  if [ -z \"$$GITFN_LAYER\" ]; then\n    unpack_source \"$$target\"\n  elif download_layer; then\n    echo \"Took the layer from the store\"\n    [ \"$$GITFN_LAYER_IS_WHOLE\" ] || unpack_source \"$$target\"\n  else\n    make_layer \"$$@\"\n  fi\n  empty \"$$TMPDIR\"\n}\nset -eu\ntrap 'exit 143' TERM\nprepare \"$$@\" &\nwait $$!"
        - install
        env:
        - name: HOME
          value: /tmp
        - name: TMPDIR
          value: /tmp
        - name: GITFN_TARGET
          value: /kubeless
        - name: GITFN_MOUNTS
          value: /gitfn
        - name: GITFN_STORE
          value: http://gitfn.gitfn-system.svc/store/v1/4c1f7d33-6b9c-458b-845d-1ca4e63611bd
        - name: GITFN_LAYER
        - name: GITFN_LAYER_IS_WHOLE
        - name: GITFN_SOURCE
          value: f42b08bbbc42dcdbfd356c2c444069212feb428ecbeb81e7c7dc6fc6254e4f25
        - name: GITFN_LIBRARIES
          value: .local
        - name: INSTALL_MESSAGE
          value: /dev/termination-log
        - name: GITFN_TOOLCHAIN
          value: python3
        - name: GITFN_TRANSFER_PY
          value: "import http.client\nimport signal\nimport sys\nfrom contextlib import suppress\nfrom pathlib import Path\nfrom urllib.parse import urlsplit\nif __name__ == \"__main__\":\n    address, seconds, token, answer, upload = sys.argv[1:]\n    url = urlsplit(address)\n    signal.alarm(int(seconds))\n    connection = http.client.HTTPConnection(url.netloc)\n    with suppress(OSError, http.client.HTTPException):\n        connection.putrequest(\"PUT\" if upload else \"GET\", f\"{url.path}?{url.query}\")\n        connection.putheader(\"Authorization\", f\"Bearer {Path(token).read_text()}\")\n        connection.putheader(\"Content-Length\", str(Path(upload).stat().st_size if upload else 0))\n        connection.endheaders()\n        with Path(upload or \"/dev/null\").open(\"rb\") as file:\n            while chunk := file.read(1 << 16):\n                connection.send(chunk)\n                signal.alarm(int(seconds))\n        response = connection.getresponse()\n        with Path(answer).open(\"\
            wb\") as output:\n            while chunk := response.read1(1 << 20):\n                output.write(chunk)\n                signal.alarm(int(seconds))\n        if not response.length:\n            sys.stdout.write(str(response.status))"
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        name: install
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /tmp
          name: scratch
        - mountPath: /kubeless
          name: sources
        - mountPath: /gitfn/store
          name: store-token
          readOnly: true
        workingDir: /tmp
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      serviceAccount: functions
      serviceAccountName: functions
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: large
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 4c1f7d33-6b9c-458b-845d-1ca4e63611bd
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - emptyDir: {}
        name: scratch
      - name: store-token
        projected:
          defaultMode: 420
          sources:
          - serviceAccountToken:
              audience: gitfn.dev/store
              expirationSeconds: 600
              path: token
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:44Z'
    lastUpdateTime: '2027-01-02T10:52:44Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:44Z'
    lastUpdateTime: '2027-01-02T10:52:45Z'
    message: ReplicaSet "large-545dbdf6c8" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '2'
    gitfn.dev/commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
  creationTimestamp: '2027-01-02T10:52:42Z'
  generation: 2
  labels:
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: f3b866f4-bdf6-4656-b44e-838d458ce40f
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: orders
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: d16dcb7bcf474506ca5c3fe9e5be2770a4551fb6
        gitfn.dev/digest: c11f9b258ce57f1c115d37dc460a2294633c87b119bc85f4ec5735dab6a7ce66
        gitfn.dev/stored: layer:4873788688974a5e6c94cf63802eede1
        gitfn.dev/template-hash: 66e59bc017921fa7
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: orders
        serverless.kyma-project.io/function-name: orders
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: orders
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      initContainers:
      - command:
        - sh
        - -c
        - "transfer() {\n  token=$$GITFN_MOUNTS/store/token\n  if has curl; then\n    code=$$(printf 'Authorization: Bearer %s\\n' \"$$(cat \"$$token\")\" |\n      curl -q -s --noproxy '*' -H @- -H Expect: --connect-timeout \"$$2\" -y \"$$2\" -Y 1 \\\n        -w '%{http_code}' -o \"$$answer\" $${3:+-T \"$$3\"} \"$$1\") && echo \"$$code\"\n  elif [ \"$${GITFN_TRANSFER_PY-}\" ] && has python3; then\n    python3 -ISc \"$$GITFN_TRANSFER_PY\" \"$$1\" \"$$2\" \"$$token\" \"$$answer\" \"$${3-}\"\n  elif [ \"$${GITFN_TRANSFER_JS-}\" ] && has node; then\n    NODE_OPTIONS='' node -e \"$$GITFN_TRANSFER_JS\" \"$$1\" \"$$2\" \"$$token\" \"$$answer\" \"$${3-}\"\n  else\n    echo \"to call it, the image needs curl, python3 or node\" >\"$$answer\"\n    echo nothing\n  fi\n}\nask() {\n  rm -f \"$$answer\"\n  status=$$({ transfer \"$$GITFN_STORE/$$1$${3:+?sha256=$$(sha256 <\"$$3\")}\" \"$$2\" \"$${3-}\" || :; } 2>/dev/null)\n}\nlast_answer() {\n  case $$status in\n    '') echo \"the store did not answer\"\
          \ ;;\n    *) echo \"the store answered $$status: $$(head -c 300 \"$$answer\")\" ;;\n  esac\n}\nlog=$$TMPDIR/log\nfail() {\n  printf '%s\\n' \"$$2\" >\"$$INSTALL_MESSAGE\"\n  printf '%s\\n' \"$$2\" >&2\n  exit \"$$1\"\n}\nlogged() {\n  { code=0; \"$$@\" 2>&1 || code=$$?; echo $$code >\"$$log.code\"; } |\n    while IFS= read -r line || [ \"$$line\" ]; do\n      case $$line in\n        *://*) line=$$(printf %s \"$$line\" | sed -E 's|://[^/ ]*@|://|g; s|(://[^/? ]*)[/?][^ ]*|\\1/...|g') ;;\n      esac\n      printf '%s\\n' \"$$line\"\n    done | tee \"$$log\"\n  return \"$$(cat \"$$log.code\")\"\n}\nrun_steps() {\n  for name in .netrc .gitconfig; do\n    if [ -f \"$$INSTALL_REGISTRY/$$name\" ]; then\n      export HOME=\"$$TMPDIR\"\n      cp \"$$INSTALL_REGISTRY/$$name\" \"$$HOME/$$name\"\n      chmod 600 \"$$HOME/$$name\"\n    fi\n  done\n  export GIT_TERMINAL_PROMPT=0\n  logged \"$$@\" && return\n  sed -n '/^==> /h; /^==> /!H; $${x;p;}' \"$$log\" >\"$$log.step\"\n  title=$$(sed -n\
          \ 's/^==> //p' \"$$log.step\")\n  fail 1 \"$${title:-the install} failed: $$(step_errors | head -c 1500)$$(remedy)\"\n}\nstep_errors() {\n  prefix='^ *(ERROR:|npm error|npm ERR!) +'\n  noise='^(A complete log|Log files were not|code |path /|location /)|for the full error'\n  errors=$$(sed -nE \"s/$$prefix//p\" \"$$log.step\" | sed -E \"\\\\#$$noise#d\" | head -n 8)\n  case $$errors in\n    '' | *'command failed'* | *'Failed building'* | *'Failed to build'*)\n      sed -E \"/$$prefix|^(==> |Using CPython |npm (error|warn|notice)| +at .*node_modules| *$$)/d\" \"$$log.step\" | tail -n 12 ;;\n  esac\n  echo \"$$errors\"\n}\nremedy() {\n  case $$(cat \"$$log.step\") in\n    *'gyp ERR!'* | *\"command '\"*\"cc' failed: No such\"* | *\"command '\"*\"++' failed: No such\"* | \\\n      *\"No such file or directory: '\"*\"cc'\"* | *'Rust compiler'* | *'Unknown compiler'*)\n      echo \"; it needs a compiler: choose a version with a wheel or a prebuilt module,\" \\\n        \"or use an Environment\
          \ whose image has one\" ;;\n    *'could not read Username'*)\n      echo \"; give the package-registry Secret a .netrc with a login for that git host\" ;;\n    *'(from versions: none)'*) echo \"; check the name, and that the index can be reached\" ;;\n  esac\n}\nexport INSTALL_REGISTRY=\"$$GITFN_MOUNTS/registry\" INSTALL_VERSIONS=\"$$TMPDIR/versions\"\nversions=$$INSTALL_VERSIONS\nmake_layer() {\n  [ ! -f \"$$GITFN_MOUNTS/versions/versions.gz\" ] || cp \"$$GITFN_MOUNTS/versions/versions.gz\" \"$$versions.gz\"\n  install_once \"$$@\"\n  [ \"$$GITFN_STORE\" ] || return 0\n  [ -f \"$$versions.gz\" ] || gzip -n <\"$$versions\" >\"$$versions.gz\"\n  ask \"versions/$$GITFN_LAYER\" \"$$patience\" \"$$versions.gz\"\n  case $$status in\n    200) ;;\n    409)\n      echo \"Another pod resolved other versions first: installing those\"\n      mv \"$$answer\" \"$$versions.gz\"\n      empty \"$$target\"\n      install_once \"$$@\"\n      ;;\n    *) echo \"The versions and the layer are not kept:\
          \ $$(last_answer)\"; return 0 ;;\n  esac\n  upload_layer\n}\ninstall_once() {\n  [ ! -f \"$$versions.gz\" ] || gzip -dc \"$$versions.gz\" >\"$$versions\"\n  unpack_source \"$$target\"\n  cd \"$$target\"\n  run_steps \"$$@\"\n}\ntarget=$$GITFN_TARGET\nanswer=$$TMPDIR/answer\nbrief=2 patience=20\nsource_attempts=60\nhas() { command -v \"$$1\" >/dev/null; }\nsha256() { sha256sum | cut -d' ' -f1; }\nempty() {\n  chmod -R u+w \"$$1\" 2>/dev/null || :\n  rm -rf \"$${1:?}\"/* \"$$1\"/.[!.]* \"$$1\"/..?* 2>/dev/null || :\n}\nunpack_source() {\n  if [ \"$$GITFN_SOURCE\" ]; then\n    download_source\n    tar -xzomf \"$$answer\" -C \"$$1\"\n  else\n    cat \"$$GITFN_MOUNTS\"/bundle/* | tar -xzomf - -C \"$$1\"\n  fi\n}\ndownload_source() {\n  attempts=0\n  until ask \"sources/$$GITFN_SOURCE\" \"$$patience\" && [ \"$$status\" = 200 ]; do\n    [ $$attempts -gt 0 ] || echo \"Waiting for the source: $$(last_answer)\"\n    [ $$((attempts += 1)) -lt $$source_attempts ] ||\n      fail 1 \"the source\
          \ is too large for Secrets and comes from the controller, but $$(last_answer)\"\n    sleep 1\n  done\n  [ \"$$(sha256 <\"$$answer\")\" = \"$$GITFN_SOURCE\" ] || fail 1 \"the store sent a damaged source\"\n}\nplatform() {\n  toolchain=$$({ cat /etc/os-release; \"$$GITFN_TOOLCHAIN\" --version; } 2>/dev/null | sha256)\n  printf '%s-%.12s' \"$$(uname -m)\" \"$$toolchain\"\n}\ndownload_layer() {\n  [ \"$$GITFN_STORE\" ] || return 1\n  layer=layers/$$GITFN_LAYER/$$(platform)\n  ask \"$$layer\" $$brief\n  [ \"$$status\" != 409 ] || echo \"Waiting for another pod to make the layer\"\n  while [ \"$$status\" = 409 ]; do\n    sleep 1\n    ask \"$$layer\" $$brief\n  done\n  if [ \"$$status\" != 200 ]; then\n    echo \"Making the layer: $$(last_answer)\"\n    [ \"$$status\" ] || patience=$$brief\n    return 1\n  fi\n  unpack_layer && return\n  echo \"Making the layer: the stored one does not unpack\"\n  empty \"$$target\"\n  return 1\n}\nunpack_layer() {\n  if [ -z \"$$GITFN_LAYER_IS_WHOLE\"\
          \ ]; then\n    tar -xzof \"$$answer\" -C \"$$target\"\n  elif [ \"$$GITFN_LIBRARIES\" = .local ]; then\n    tar -xzomf \"$$answer\" -C \"$$target\" --exclude ./.local && tar -xzof \"$$answer\" -C \"$$target\" ./.local\n  else\n    tar -xzomf \"$$answer\" -C \"$$target\"\n  fi\n}\nupload_layer() {\n  cd \"$$target\"\n  set --\n  if [ \"$$GITFN_LAYER_IS_WHOLE\" ]; then\n    for name in ./* ./.[!.]* ./..?*; do\n      if [ -e \"$$name\" ] || [ -L \"$$name\" ]; then set -- \"$$@\" \"$$name\"; fi\n    done\n  else\n    set -- \"./$$GITFN_LIBRARIES\"\n  fi\n  { tar -cf - \"$$@\" || touch \"$$TMPDIR/incomplete\"; } | gzip -1 >\"$$TMPDIR/layer\" &&\n    [ ! -f \"$$TMPDIR/incomplete\" ] || { echo \"The layer is not kept: it cannot be packed\"; return; }\n  ask \"$$layer\" \"$$patience\" \"$$TMPDIR/layer\"\n  case $$status in\n    20?) echo \"The layer is in the store\" ;;\n    *) echo \"The layer is not kept: $$(last_answer)\" ;;\n  esac\n}\nprepare() {\n  empty \"$$target\"\n  empty \"\
          $$TMPDIR\"\n  if [ -z \"$$GITFN_LAYER\" ]; then\n    unpack_source \"$$target\"\n  elif download_layer; then\n    echo \"Took the layer from the store\"\n    [ \"$$GITFN_LAYER_IS_WHOLE\" ] || unpack_source \"$$target\"\n  else\n    make_layer \"$$@\"\n  fi\n  empty \"$$TMPDIR\"\n}\nset -eu\ntrap 'exit 143' TERM\nprepare \"$$@\" &\nwait $$!"
        - install
        - python3
        - -I
        - -c
        - "from __future__ import annotations\nimport ast\nimport json\nimport os\nimport re\nimport shutil\nimport subprocess\nimport sys\nfrom importlib import metadata\nfrom pathlib import Path\nfrom typing import Any\nUV = [\"uv==0.13.15\"]\nPOETRY = [\"poetry==2.5.3\", \"poetry-plugin-export==1.10.1\"]\nPOETRY_CORE = [\"poetry-core>=2,<3\"]\nLIST_POETRY_DEPENDENCIES = \"\"\"from poetry.core.factory import Factory\nfor each in Factory().create_poetry(with_groups=False).package.requires:\n    each.in_extras or each.is_optional() or print(each.to_pep_508())\"\"\"\nGIT_PIN = \"# git: \"\nMOST_COMPILERS = 4\nUV_VARIABLES = {\n    \"index-url\": \"UV_DEFAULT_INDEX\",\n    \"extra-index-url\": \"UV_INDEX\",\n    \"find-links\": \"UV_FIND_LINKS\",\n    \"trusted-host\": \"UV_INSECURE_HOST\",\n    \"constraint\": \"UV_CONSTRAINT\",\n    \"cert\": \"SSL_CERT_FILE\",\n    \"client-cert\": \"SSL_CLIENT_CERT\",\n    \"proxy\": \"ALL_PROXY\",\n    \"retries\": \"UV_HTTP_RETRIES\",\n    \"timeout\"\
          : \"UV_HTTP_TIMEOUT\",\n    \"default-timeout\": \"UV_HTTP_TIMEOUT\",\n}\nHARMLESS = re.compile(\n    r\"config-file|(no-)?cache-dir|disable-pip-version-check|root-user-action|progress-bar|quiet\"\n    r\"|verbose|no-(input|color|warn-.*)|break-system-packages\"\n)\nclass Failed(Exception):\n    pass\ndef run(title: str, *command: str | Path, cwd: Path | None = None, **env: str) -> str:\n    sys.stdout.write(f\"==> {title}\\n\")\n    sys.stdout.flush()\n    output = None if \"install\" in command else subprocess.PIPE\n    try:\n        done = subprocess.run(\n            command, cwd=cwd, env={**os.environ, **env}, stdout=output, text=True, check=False\n        )\n    except OSError as error:\n        sys.exit(f\"cannot run {command[0]}: {error.strerror}\")\n    if done.returncode:\n        sys.stdout.write(done.stdout or \"\")\n        raise Failed\n    return done.stdout or \"\"\ndef read_toml(path: Path) -> dict[str, Any]:\n    try:\n        import tomllib\n        return tomllib.loads(path.read_text(encoding=\"\
          utf-8-sig\"))\n    except (ImportError, OSError, ValueError):\n        return {}\nclass Tools:\n    def __init__(self, job: dict[str, Any], scratch: Path) -> None:\n        self.scratch = scratch\n        self._pip = job.get(\"pip\", [\"pip\"])\n        self._for_this_python = [\"--python\", sys.executable] if \"pip\" in job else []\n        self.uv_path = job.get(\"uv\") or shutil.which(\"uv\")\n        self.uv_options: list[str] = []\n        self._env = {\n            \"UV_CACHE_DIR\": str(scratch / \"uv-cache\"),\n            \"UV_PYTHON_DOWNLOADS\": \"never\",\n            \"UV_SYSTEM_CERTS\": \"1\",\n            \"UV_LINK_MODE\": \"copy\",\n            \"UV_NO_PROGRESS\": \"1\",\n            \"UV_CONCURRENT_DOWNLOADS\": \"8\",\n        }\n    def adopt_pip_settings(self) -> list[str]:\n        listed = run(\"reading pip's settings\", *self._pip, \"config\", \"list\")\n        settings = {\n            name: ast.literal_eval(value).split()\n            for section in (\"global\"\
          , \"install\", \":env:\")\n            for name, value in re.findall(rf\"(?m)^{section}\\.([\\w-]+)=(.*)$$\", listed)\n        }\n        if settings.pop(\"no-index\", [\"0\"]) not in ([\"0\"], [\"false\"], [\"no\"], [\"off\"], []):\n            self.uv_options.append(\"--no-index\")\n        for name, words in settings.items():\n            if words and name in UV_VARIABLES:\n                self._env[UV_VARIABLES[name]] = (\",\" if name == \"find-links\" else \" \").join(words)\n        return [name for name in settings if not (name in UV_VARIABLES or HARMLESS.fullmatch(name))]\n    def prefer_indexes(self, urls: list[str]) -> None:\n        self._env[\"UV_INDEX\"] = \" \".join([*urls, self._env.get(\"UV_INDEX\", \"\")]).strip()\n    def pip_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:\n        quiet = [\"--no-input\", \"--no-user\", \"--no-cache-dir\", \"--no-warn-conflicts\"]\n        quiet += [\"--disable-pip-version-check\", \"--progress-bar=off\"\
          ]\n        command = [*self._pip, *self._for_this_python, \"install\", *quiet, \"--target\", target]\n        run(\"pip install\", *command, *arguments, cwd=cwd, PIP_ROOT_USER_ACTION=\"ignore\")\n    def uv(self, title: str, *arguments: str | Path, cwd: Path | None = None, **env: str) -> str:\n        if not self.uv_path:\n            self.pip_install(self.scratch / \"uv\", *UV)\n            self.uv_path = self.scratch / \"uv/bin/uv\"\n        own = {name: value for name, value in os.environ.items() if name.startswith(\"UV_\")}\n        env = {name: value for name, value in {**self._env, **own, **env}.items() if value}\n        return run(title, self.uv_path, *arguments, \"--python\", sys.executable, cwd=cwd, **env)\n    def uv_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:\n        options = [\"--target\", str(target), \"--no-editable\", *self.uv_options]\n        self.uv(\"uv pip install\", \"pip\", \"install\", *options, *arguments, cwd=cwd)\n\
          \        workers = min(os.cpu_count() or 1, MOST_COMPILERS)\n        precompile = [\"-ISm\", \"compileall\", \"-qq\", f\"-j{workers}\", \"-x\", \"/tests?/\", \".\"]\n        subprocess.run([sys.executable, *precompile], cwd=target, check=False)\n    def run_fetched(self, title: str, packages: list[str], *arguments: str, cwd: Path) -> str:\n        target = self.scratch / \"tool\"\n        install = [\"pip\", \"install\", \"--no-config\", \"--target\", str(target), *self.uv_options]\n        install += [\"--index-strategy=unsafe-best-match\", *packages]\n        self.uv(f\"fetching {packages[0]}\", *install, UV_CONSTRAINT=\"\")\n        alone = f\"import site, sys; site.addsitedir({str(target)!r})\\n\"\n        command = [sys.executable, \"-ISc\", alone + arguments[0], *arguments[1:]]\n        return run(title, *command, cwd=cwd, POETRY_VIRTUALENVS_CREATE=\"false\")\nclass Project:\n    def __init__(self, job: dict[str, Any], pins: str) -> None:\n        self._job = job\n      \
          \  self._scratch = Path(os.environ[\"TMPDIR\"])\n        self._tools = Tools(job, self._scratch)\n        self._folder = Path(job[\"folder\"]).absolute()\n        self._file = Path(job[\"file\"]).absolute()\n        self._pins = pins\n        self.target = Path(\".local\").absolute()\n    def install(self) -> None:\n        if self._file.name == \"requirements.txt\":\n            self._from_requirements()\n            return\n        for name in self._tools.adopt_pip_settings():\n            sys.stdout.write(f\"pip's setting {name} has no effect on {self._file.name}\\n\")\n        manifests = [\n            read_toml(each / \"pyproject.toml\") for each in (self._folder, self._file.parent)\n        ]\n        if self._file.suffix == \".lock\" and not self._job.get(\"isStale\"):\n            self._from_lock(manifests)\n        else:\n            self._from_manifest(manifests)\n    def _from_requirements(self) -> None:\n        needs_uv = self._job[\"installer\"] == \"uv\" and self._job[\"\
          folder\"] and \"members\" in self._job\n        has_uv = self._job[\"installer\"] == \"uv\" and self._tools.uv_path\n        if (needs_uv or has_uv) and (not self._tools.adopt_pip_settings() or needs_uv):\n            as_pip = [\"--no-config\", \"--index-strategy=unsafe-best-match\", \"-r\", self._file.name]\n            try:\n                self._tools.uv_install(self.target, *as_pip, *self._uv_pins(), cwd=self._folder)\n            except Failed:\n                if needs_uv:\n                    raise\n                shutil.rmtree(self.target, ignore_errors=True)\n            else:\n                return\n        written = self._file.read_bytes()\n        self._file.write_bytes(re.sub(rb\"(?m)^\\s*(-e|--editable)[ =]+\", b\"\", written))\n        pins = self._write(\"pins\", self._pins)\n        self._tools.pip_install(self.target, \"-r\", self._file.name, \"-c\", pins, cwd=self._folder)\n        self._file.write_bytes(written)\n    def _from_lock(self, manifests: list[dict[str,\
          \ Any]]) -> None:\n        if self._file.name == \"uv.lock\":\n            name = manifests[0].get(\"project\", {}).get(\"name\")\n            export = [\"export\", \"--frozen\", \"--no-config\", \"--no-default-groups\", \"--no-header\"]\n            export += [\"--no-emit-project\", *([f\"--package={name}\"] if name else [])]\n            locked = self._tools.uv(\"uv export\", *export, cwd=self._folder)\n        else:\n            main = \"from poetry.console.application import main; sys.exit(main())\"\n            export = [main, \"export\", \"--without-urls\", \"--only=main\"]\n            locked = self._tools.run_fetched(\"poetry export\", POETRY, *export, cwd=self._folder)\n        self._tools.prefer_indexes(indexes_of(manifests, \"uv\", \"index\"))\n        self._tools.prefer_indexes(indexes_of(manifests, \"poetry\", \"source\"))\n        options = [\"--no-config\", \"--no-deps\", \"--index-strategy=unsafe-first-match\"]\n        listed = self._write(\"locked\", locked)\n\
          \        self._tools.uv_install(self.target, *options, \"-r\", listed, cwd=self._file.parent)\n    def _from_manifest(self, manifests: list[dict[str, Any]]) -> None:\n        wanted = self._folder / \"pyproject.toml\"\n        if self._job[\"installer\"] == \"poetry\":\n            listed = self._tools.run_fetched(\n                \"reading pyproject.toml\", POETRY_CORE, LIST_POETRY_DEPENDENCIES, cwd=self._folder\n            )\n            self._tools.prefer_indexes(indexes_of(manifests, \"poetry\", \"source\"))\n            wanted = self._write(\"wanted\", listed)\n        if not (indexes_of(manifests, \"uv\", \"index\") or indexes_of(manifests, \"poetry\", \"source\")):\n            self._tools.uv_options.append(\"--index-strategy=unsafe-best-match\")\n        elif self._job.get(\"isStale\"):\n            self._tools.uv_options.append(\"--index-strategy=unsafe-first-match\")\n        if self._job.get(\"isStale\") and not self._pins:\n            packages = read_toml(self._file).get(\"\
          package\", [])\n            kept = \"\".join(f\"{p['name']}=={p['version']}\\n\" for p in packages if \"version\" in p)\n            resolve = [\"pip\", \"compile\", \"--quiet\", \"-o\", str(self._write(\"kept\", kept))]\n            self._tools.uv(\n                \"uv pip compile\", *resolve, *self._tools.uv_options, wanted, cwd=self._folder\n            )\n            resolved = (self._scratch / \"kept.txt\").read_text(encoding=\"utf-8\")\n            self._pins = \"\\n\".join(re.findall(r\"(?m)^[\\w.-]+==\\S+\", resolved))\n        self._tools.uv_install(self.target, \"-r\", wanted, *self._uv_pins(), cwd=self._folder)\n    def _uv_pins(self) -> list[str | Path]:\n        commits = \"\\n\".join(re.findall(f\"(?m)^{GIT_PIN}(.*)\", self._pins))\n        pins: list[str | Path] = [\"-c\", self._write(\"pins\", self._pins)] if self._pins else []\n        return pins + ([\"--overrides\", self._write(\"commits\", commits)] if commits else [])\n    def _write(self, name: str, text:\
          \ str) -> Path:\n        path = self._scratch / f\"{name}.txt\"\n        path.write_text(text, encoding=\"utf-8\")\n        return path\ndef indexes_of(manifests: list[dict[str, Any]], tool: str, key: str) -> list[str]:\n    tables = (manifest.get(\"tool\", {}).get(tool, {}) for manifest in manifests)\n    return list(\n        {each[\"url\"]: 0 for table in tables for each in table.get(key, []) if \"url\" in each}\n    )\ndef versions_in(target: Path) -> str:\n    lines = []\n    for package in metadata.distributions(path=[str(target)]):\n        name, origin = (\n            package.metadata[\"Name\"],\n            json.loads(package.read_text(\"direct_url.json\") or \"{}\"),\n        )\n        if not origin:\n            lines.append(f\"{name}=={package.version}\\n\")\n        elif origin.get(\"vcs_info\", {}).get(\"vcs\") == \"git\":\n            within = f\"#subdirectory={origin['subdirectory']}\" if \"subdirectory\" in origin else \"\"\n            commit = origin[\"vcs_info\"\
          ][\"commit_id\"]\n            lines.append(f\"{GIT_PIN}{name} @ git+{origin['url']}@{commit}{within}\\n\")\n    return \"\".join(sorted(lines))\ndef main() -> None:\n    versions = Path(os.environ[\"INSTALL_VERSIONS\"])\n    settings = Path(os.environ[\"INSTALL_REGISTRY\"], \"pip.conf\")\n    if settings.is_file():\n        os.environ[\"PIP_CONFIG_FILE\"] = str(settings)\n    pins = versions.read_text(encoding=\"utf-8\") if versions.exists() else \"\"\n    project = Project(json.loads(os.environ[\"INSTALL_JOB\"]), pins)\n    try:\n        project.install()\n    except Failed:\n        sys.exit(1)\n    project.target.mkdir(exist_ok=True)\n    if not versions.exists():\n        versions.write_text(versions_in(project.target), encoding=\"utf-8\")\nif __name__ == \"__main__\":\n    main()"
        env:
        - name: FUNC_NAME
          value: orders
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        - name: HOME
          value: /tmp
        - name: TMPDIR
          value: /tmp
        - name: GITFN_TARGET
          value: /kubeless
        - name: GITFN_MOUNTS
          value: /gitfn
        - name: GITFN_STORE
          value: http://gitfn.gitfn-system.svc/store/v1/5d9d6739-c16a-4f0c-800c-1fc013b3cdac
        - name: GITFN_LAYER
          value: 4873788688974a5e6c94cf63802eede1
        - name: GITFN_LAYER_IS_WHOLE
        - name: GITFN_SOURCE
        - name: GITFN_LIBRARIES
          value: .local
        - name: INSTALL_MESSAGE
          value: /dev/termination-log
        - name: GITFN_TOOLCHAIN
          value: python3
        - name: GITFN_TRANSFER_PY
          value: "import http.client\nimport signal\nimport sys\nfrom contextlib import suppress\nfrom pathlib import Path\nfrom urllib.parse import urlsplit\nif __name__ == \"__main__\":\n    address, seconds, token, answer, upload = sys.argv[1:]\n    url = urlsplit(address)\n    signal.alarm(int(seconds))\n    connection = http.client.HTTPConnection(url.netloc)\n    with suppress(OSError, http.client.HTTPException):\n        connection.putrequest(\"PUT\" if upload else \"GET\", f\"{url.path}?{url.query}\")\n        connection.putheader(\"Authorization\", f\"Bearer {Path(token).read_text()}\")\n        connection.putheader(\"Content-Length\", str(Path(upload).stat().st_size if upload else 0))\n        connection.endheaders()\n        with Path(upload or \"/dev/null\").open(\"rb\") as file:\n            while chunk := file.read(1 << 16):\n                connection.send(chunk)\n                signal.alarm(int(seconds))\n        response = connection.getresponse()\n        with Path(answer).open(\"\
            wb\") as output:\n            while chunk := response.read1(1 << 20):\n                output.write(chunk)\n                signal.alarm(int(seconds))\n        if not response.length:\n            sys.stdout.write(str(response.status))"
        - name: INSTALL_JOB
          value: '{"file": "requirements.txt", "installer": "uv", "folder": ""}'
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        name: install
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /tmp
          name: scratch
        - mountPath: /kubeless
          name: sources
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        - mountPath: /gitfn/store
          name: store-token
          readOnly: true
        - mountPath: /gitfn/registry
          name: registry
          readOnly: true
        - mountPath: /gitfn/versions
          name: versions
          readOnly: true
        workingDir: /tmp
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      serviceAccount: functions
      serviceAccountName: functions
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: orders
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - emptyDir: {}
        name: scratch
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: orders-bundle-6f19e9d71381b4b0
      - name: store-token
        projected:
          defaultMode: 420
          sources:
          - serviceAccountToken:
              audience: gitfn.dev/store
              expirationSeconds: 600
              path: token
      - name: registry
        secret:
          defaultMode: 420
          optional: true
          secretName: serverless-package-registry-config
      - name: versions
        secret:
          defaultMode: 420
          optional: true
          secretName: orders-versions-51034e4df34733a4
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:43Z'
    lastUpdateTime: '2027-01-02T10:52:43Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:42Z'
    lastUpdateTime: '2027-01-02T10:52:44Z'
    message: ReplicaSet "orders-85f99ffd77" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '2'
    gitfn.dev/commit: 91a8217d87f686eee5510213c0a8b73e70339fda
  creationTimestamp: '2027-01-02T10:53:05Z'
  generation: 2
  labels:
    serverless.kyma-project.io/function-name: outage
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  name: outage
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: outage
    uid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  uid: 8a7fccf0-ecd2-4676-99ae-04bbfeccb54e
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: outage
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 91a8217d87f686eee5510213c0a8b73e70339fda
        gitfn.dev/digest: 1794665e0ef0166a20ea47d5552e53fb1ccb33d0240178dad1dcb32b0b0cb6db
        gitfn.dev/template-hash: 955508a0b8114447
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: outage
        serverless.kyma-project.io/function-name: outage
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: outage
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: outage
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 05d24fc1-2b89-4fa9-b6c4-c7d8b4d92435
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: outage-bundle-d0651a625e57cba2
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:07Z'
    lastUpdateTime: '2027-01-02T10:53:07Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:53:05Z'
    lastUpdateTime: '2027-01-02T10:53:23Z'
    message: ReplicaSet "outage-75d7c48459" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '2'
    gitfn.dev/commit: a589077ea8a184269aa902925e82ec7965b8d29a
    gitfn.dev/user-keys: '{"labels": ["gitfn.dev/set"]}'
  creationTimestamp: '2027-01-02T10:53:31Z'
  generation: 2
  labels:
    gitfn.dev/set: shop
    serverless.kyma-project.io/function-name: prices
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  name: prices
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices
    uid: 26c56168-3077-41bc-b106-27b6055b6728
  uid: 1082b242-5a65-4711-a303-a70906140128
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: prices
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: a589077ea8a184269aa902925e82ec7965b8d29a
        gitfn.dev/digest: fcff3e56a4e88a1c8de61934a56c530d8458a6a3557f869fc599c24d8e75e3d5
        gitfn.dev/template-hash: d9b55fadf73f4316
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: prices
        serverless.kyma-project.io/function-name: prices
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: prices
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: TWO
          value: '1'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: prices
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 26c56168-3077-41bc-b106-27b6055b6728
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: prices-bundle-ad003533eea0b5ca
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    lastUpdateTime: '2027-01-02T10:53:32Z'
    message: ReplicaSet "prices-55b7b94b9f" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
    gitfn.dev/commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
    gitfn.dev/user-keys: '{"labels": ["gitfn.dev/preview", "gitfn.dev/set"]}'
  creationTimestamp: '2027-01-02T10:54:01Z'
  generation: 1
  labels:
    gitfn.dev/preview: '1'
    gitfn.dev/set: shop
    serverless.kyma-project.io/function-name: prices-pr-1
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  name: prices-pr-1
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices-pr-1
    uid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  uid: 71b89ace-f6ac-4647-9aca-ea450041be12
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: prices-pr-1
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: e93a73d444a4e03062dbad3a994f2c05d2bd07f8
        gitfn.dev/digest: 70157c79f2079229e47d18ec29059edb565fe09d928ee3aee8e1ec8dcf2c138d
        gitfn.dev/template-hash: 2690a1716e515a47
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: prices-pr-1
        gitfn.dev/preview: '1'
        serverless.kyma-project.io/function-name: prices-pr-1
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: prices-pr-1
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: THREE
          value: '1'
        - name: FUNCTION_PATH
          value: /kubeless
        - name: FUNC_ROUTED
          value: '1'
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: prices-pr-1
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: prices-pr-1-bundle-c8bc04e3fee59dec
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:54:01Z'
    lastUpdateTime: '2027-01-02T10:54:01Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:54:01Z'
    lastUpdateTime: '2027-01-02T10:54:01Z'
    message: ReplicaSet "prices-pr-1-846f98c446" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
    gitfn.dev/commit: 5ae6f084685c9a4fed1cf444d5dedef8fd674652
    gitfn.dev/slept-with: 252e23ed0f132203
  creationTimestamp: '2027-01-02T10:53:26Z'
  generation: 2
  labels:
    serverless.kyma-project.io/function-name: sleeper
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  name: sleeper
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: sleeper
    uid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  uid: deb68717-5e94-4a5d-a7aa-715b2ff26c13
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: sleeper
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 5ae6f084685c9a4fed1cf444d5dedef8fd674652
        gitfn.dev/digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
        gitfn.dev/template-hash: 25cf0de40e9093d3
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: sleeper
        serverless.kyma-project.io/function-name: sleeper
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: sleeper
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: sleeper
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: sleeper-bundle-404552cf8b87c7bf
status:
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:26Z'
    lastUpdateTime: '2027-01-02T10:53:26Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:53:26Z'
    lastUpdateTime: '2027-01-02T10:53:26Z'
    message: ReplicaSet "sleeper-6966cd6dcf" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
    gitfn.dev/commit: fe18e35a64ae898de9fe756428b21232a5e4abdb
  creationTimestamp: '2027-01-02T10:52:45Z'
  generation: 1
  labels:
    serverless.kyma-project.io/function-name: stale
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  name: stale
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: stale
    uid: 29736015-569e-4834-886b-15a039bed1df
  uid: b5da313e-dff6-40ad-a4f4-eb675bcc379b
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: stale
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: fe18e35a64ae898de9fe756428b21232a5e4abdb
        gitfn.dev/digest: 3bedbadf48f3e2b326c42b5a31c4f297e87276d49a710b82208dbcb2979fbcc0
        gitfn.dev/stored: layer:a5e5b9bde7e295570cf904e2f7ac6186
        gitfn.dev/template-hash: 065c9176dc5c4465
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: stale
        serverless.kyma-project.io/function-name: stale
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: stale
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      initContainers:
      - command:
        - sh
        - -c
        - "transfer() {\n  token=$$GITFN_MOUNTS/store/token\n  if has curl; then\n    code=$$(printf 'Authorization: Bearer %s\\n' \"$$(cat \"$$token\")\" |\n      curl -q -s --noproxy '*' -H @- -H Expect: --connect-timeout \"$$2\" -y \"$$2\" -Y 1 \\\n        -w '%{http_code}' -o \"$$answer\" $${3:+-T \"$$3\"} \"$$1\") && echo \"$$code\"\n  elif [ \"$${GITFN_TRANSFER_PY-}\" ] && has python3; then\n    python3 -ISc \"$$GITFN_TRANSFER_PY\" \"$$1\" \"$$2\" \"$$token\" \"$$answer\" \"$${3-}\"\n  elif [ \"$${GITFN_TRANSFER_JS-}\" ] && has node; then\n    NODE_OPTIONS='' node -e \"$$GITFN_TRANSFER_JS\" \"$$1\" \"$$2\" \"$$token\" \"$$answer\" \"$${3-}\"\n  else\n    echo \"to call it, the image needs curl, python3 or node\" >\"$$answer\"\n    echo nothing\n  fi\n}\nask() {\n  rm -f \"$$answer\"\n  status=$$({ transfer \"$$GITFN_STORE/$$1$${3:+?sha256=$$(sha256 <\"$$3\")}\" \"$$2\" \"$${3-}\" || :; } 2>/dev/null)\n}\nlast_answer() {\n  case $$status in\n    '') echo \"the store did not answer\"\
          \ ;;\n    *) echo \"the store answered $$status: $$(head -c 300 \"$$answer\")\" ;;\n  esac\n}\nlog=$$TMPDIR/log\nfail() {\n  printf '%s\\n' \"$$2\" >\"$$INSTALL_MESSAGE\"\n  printf '%s\\n' \"$$2\" >&2\n  exit \"$$1\"\n}\nlogged() {\n  { code=0; \"$$@\" 2>&1 || code=$$?; echo $$code >\"$$log.code\"; } |\n    while IFS= read -r line || [ \"$$line\" ]; do\n      case $$line in\n        *://*) line=$$(printf %s \"$$line\" | sed -E 's|://[^/ ]*@|://|g; s|(://[^/? ]*)[/?][^ ]*|\\1/...|g') ;;\n      esac\n      printf '%s\\n' \"$$line\"\n    done | tee \"$$log\"\n  return \"$$(cat \"$$log.code\")\"\n}\nrun_steps() {\n  for name in .netrc .gitconfig; do\n    if [ -f \"$$INSTALL_REGISTRY/$$name\" ]; then\n      export HOME=\"$$TMPDIR\"\n      cp \"$$INSTALL_REGISTRY/$$name\" \"$$HOME/$$name\"\n      chmod 600 \"$$HOME/$$name\"\n    fi\n  done\n  export GIT_TERMINAL_PROMPT=0\n  logged \"$$@\" && return\n  sed -n '/^==> /h; /^==> /!H; $${x;p;}' \"$$log\" >\"$$log.step\"\n  title=$$(sed -n\
          \ 's/^==> //p' \"$$log.step\")\n  fail 1 \"$${title:-the install} failed: $$(step_errors | head -c 1500)$$(remedy)\"\n}\nstep_errors() {\n  prefix='^ *(ERROR:|npm error|npm ERR!) +'\n  noise='^(A complete log|Log files were not|code |path /|location /)|for the full error'\n  errors=$$(sed -nE \"s/$$prefix//p\" \"$$log.step\" | sed -E \"\\\\#$$noise#d\" | head -n 8)\n  case $$errors in\n    '' | *'command failed'* | *'Failed building'* | *'Failed to build'*)\n      sed -E \"/$$prefix|^(==> |Using CPython |npm (error|warn|notice)| +at .*node_modules| *$$)/d\" \"$$log.step\" | tail -n 12 ;;\n  esac\n  echo \"$$errors\"\n}\nremedy() {\n  case $$(cat \"$$log.step\") in\n    *'gyp ERR!'* | *\"command '\"*\"cc' failed: No such\"* | *\"command '\"*\"++' failed: No such\"* | \\\n      *\"No such file or directory: '\"*\"cc'\"* | *'Rust compiler'* | *'Unknown compiler'*)\n      echo \"; it needs a compiler: choose a version with a wheel or a prebuilt module,\" \\\n        \"or use an Environment\
          \ whose image has one\" ;;\n    *'could not read Username'*)\n      echo \"; give the package-registry Secret a .netrc with a login for that git host\" ;;\n    *'(from versions: none)'*) echo \"; check the name, and that the index can be reached\" ;;\n  esac\n}\nexport INSTALL_REGISTRY=\"$$GITFN_MOUNTS/registry\" INSTALL_VERSIONS=\"$$TMPDIR/versions\"\nversions=$$INSTALL_VERSIONS\nmake_layer() {\n  [ ! -f \"$$GITFN_MOUNTS/versions/versions.gz\" ] || cp \"$$GITFN_MOUNTS/versions/versions.gz\" \"$$versions.gz\"\n  install_once \"$$@\"\n  [ \"$$GITFN_STORE\" ] || return 0\n  [ -f \"$$versions.gz\" ] || gzip -n <\"$$versions\" >\"$$versions.gz\"\n  ask \"versions/$$GITFN_LAYER\" \"$$patience\" \"$$versions.gz\"\n  case $$status in\n    200) ;;\n    409)\n      echo \"Another pod resolved other versions first: installing those\"\n      mv \"$$answer\" \"$$versions.gz\"\n      empty \"$$target\"\n      install_once \"$$@\"\n      ;;\n    *) echo \"The versions and the layer are not kept:\
          \ $$(last_answer)\"; return 0 ;;\n  esac\n  upload_layer\n}\ninstall_once() {\n  [ ! -f \"$$versions.gz\" ] || gzip -dc \"$$versions.gz\" >\"$$versions\"\n  unpack_source \"$$target\"\n  cd \"$$target\"\n  run_steps \"$$@\"\n}\ntarget=$$GITFN_TARGET\nanswer=$$TMPDIR/answer\nbrief=2 patience=20\nsource_attempts=60\nhas() { command -v \"$$1\" >/dev/null; }\nsha256() { sha256sum | cut -d' ' -f1; }\nempty() {\n  chmod -R u+w \"$$1\" 2>/dev/null || :\n  rm -rf \"$${1:?}\"/* \"$$1\"/.[!.]* \"$$1\"/..?* 2>/dev/null || :\n}\nunpack_source() {\n  if [ \"$$GITFN_SOURCE\" ]; then\n    download_source\n    tar -xzomf \"$$answer\" -C \"$$1\"\n  else\n    cat \"$$GITFN_MOUNTS\"/bundle/* | tar -xzomf - -C \"$$1\"\n  fi\n}\ndownload_source() {\n  attempts=0\n  until ask \"sources/$$GITFN_SOURCE\" \"$$patience\" && [ \"$$status\" = 200 ]; do\n    [ $$attempts -gt 0 ] || echo \"Waiting for the source: $$(last_answer)\"\n    [ $$((attempts += 1)) -lt $$source_attempts ] ||\n      fail 1 \"the source\
          \ is too large for Secrets and comes from the controller, but $$(last_answer)\"\n    sleep 1\n  done\n  [ \"$$(sha256 <\"$$answer\")\" = \"$$GITFN_SOURCE\" ] || fail 1 \"the store sent a damaged source\"\n}\nplatform() {\n  toolchain=$$({ cat /etc/os-release; \"$$GITFN_TOOLCHAIN\" --version; } 2>/dev/null | sha256)\n  printf '%s-%.12s' \"$$(uname -m)\" \"$$toolchain\"\n}\ndownload_layer() {\n  [ \"$$GITFN_STORE\" ] || return 1\n  layer=layers/$$GITFN_LAYER/$$(platform)\n  ask \"$$layer\" $$brief\n  [ \"$$status\" != 409 ] || echo \"Waiting for another pod to make the layer\"\n  while [ \"$$status\" = 409 ]; do\n    sleep 1\n    ask \"$$layer\" $$brief\n  done\n  if [ \"$$status\" != 200 ]; then\n    echo \"Making the layer: $$(last_answer)\"\n    [ \"$$status\" ] || patience=$$brief\n    return 1\n  fi\n  unpack_layer && return\n  echo \"Making the layer: the stored one does not unpack\"\n  empty \"$$target\"\n  return 1\n}\nunpack_layer() {\n  if [ -z \"$$GITFN_LAYER_IS_WHOLE\"\
          \ ]; then\n    tar -xzof \"$$answer\" -C \"$$target\"\n  elif [ \"$$GITFN_LIBRARIES\" = .local ]; then\n    tar -xzomf \"$$answer\" -C \"$$target\" --exclude ./.local && tar -xzof \"$$answer\" -C \"$$target\" ./.local\n  else\n    tar -xzomf \"$$answer\" -C \"$$target\"\n  fi\n}\nupload_layer() {\n  cd \"$$target\"\n  set --\n  if [ \"$$GITFN_LAYER_IS_WHOLE\" ]; then\n    for name in ./* ./.[!.]* ./..?*; do\n      if [ -e \"$$name\" ] || [ -L \"$$name\" ]; then set -- \"$$@\" \"$$name\"; fi\n    done\n  else\n    set -- \"./$$GITFN_LIBRARIES\"\n  fi\n  { tar -cf - \"$$@\" || touch \"$$TMPDIR/incomplete\"; } | gzip -1 >\"$$TMPDIR/layer\" &&\n    [ ! -f \"$$TMPDIR/incomplete\" ] || { echo \"The layer is not kept: it cannot be packed\"; return; }\n  ask \"$$layer\" \"$$patience\" \"$$TMPDIR/layer\"\n  case $$status in\n    20?) echo \"The layer is in the store\" ;;\n    *) echo \"The layer is not kept: $$(last_answer)\" ;;\n  esac\n}\nprepare() {\n  empty \"$$target\"\n  empty \"\
          $$TMPDIR\"\n  if [ -z \"$$GITFN_LAYER\" ]; then\n    unpack_source \"$$target\"\n  elif download_layer; then\n    echo \"Took the layer from the store\"\n    [ \"$$GITFN_LAYER_IS_WHOLE\" ] || unpack_source \"$$target\"\n  else\n    make_layer \"$$@\"\n  fi\n  empty \"$$TMPDIR\"\n}\nset -eu\ntrap 'exit 143' TERM\nprepare \"$$@\" &\nwait $$!"
        - install
        - python3
        - -I
        - -c
        - "from __future__ import annotations\nimport ast\nimport json\nimport os\nimport re\nimport shutil\nimport subprocess\nimport sys\nfrom importlib import metadata\nfrom pathlib import Path\nfrom typing import Any\nUV = [\"uv==0.13.15\"]\nPOETRY = [\"poetry==2.5.3\", \"poetry-plugin-export==1.10.1\"]\nPOETRY_CORE = [\"poetry-core>=2,<3\"]\nLIST_POETRY_DEPENDENCIES = \"\"\"from poetry.core.factory import Factory\nfor each in Factory().create_poetry(with_groups=False).package.requires:\n    each.in_extras or each.is_optional() or print(each.to_pep_508())\"\"\"\nGIT_PIN = \"# git: \"\nMOST_COMPILERS = 4\nUV_VARIABLES = {\n    \"index-url\": \"UV_DEFAULT_INDEX\",\n    \"extra-index-url\": \"UV_INDEX\",\n    \"find-links\": \"UV_FIND_LINKS\",\n    \"trusted-host\": \"UV_INSECURE_HOST\",\n    \"constraint\": \"UV_CONSTRAINT\",\n    \"cert\": \"SSL_CERT_FILE\",\n    \"client-cert\": \"SSL_CLIENT_CERT\",\n    \"proxy\": \"ALL_PROXY\",\n    \"retries\": \"UV_HTTP_RETRIES\",\n    \"timeout\"\
          : \"UV_HTTP_TIMEOUT\",\n    \"default-timeout\": \"UV_HTTP_TIMEOUT\",\n}\nHARMLESS = re.compile(\n    r\"config-file|(no-)?cache-dir|disable-pip-version-check|root-user-action|progress-bar|quiet\"\n    r\"|verbose|no-(input|color|warn-.*)|break-system-packages\"\n)\nclass Failed(Exception):\n    pass\ndef run(title: str, *command: str | Path, cwd: Path | None = None, **env: str) -> str:\n    sys.stdout.write(f\"==> {title}\\n\")\n    sys.stdout.flush()\n    output = None if \"install\" in command else subprocess.PIPE\n    try:\n        done = subprocess.run(\n            command, cwd=cwd, env={**os.environ, **env}, stdout=output, text=True, check=False\n        )\n    except OSError as error:\n        sys.exit(f\"cannot run {command[0]}: {error.strerror}\")\n    if done.returncode:\n        sys.stdout.write(done.stdout or \"\")\n        raise Failed\n    return done.stdout or \"\"\ndef read_toml(path: Path) -> dict[str, Any]:\n    try:\n        import tomllib\n        return tomllib.loads(path.read_text(encoding=\"\
          utf-8-sig\"))\n    except (ImportError, OSError, ValueError):\n        return {}\nclass Tools:\n    def __init__(self, job: dict[str, Any], scratch: Path) -> None:\n        self.scratch = scratch\n        self._pip = job.get(\"pip\", [\"pip\"])\n        self._for_this_python = [\"--python\", sys.executable] if \"pip\" in job else []\n        self.uv_path = job.get(\"uv\") or shutil.which(\"uv\")\n        self.uv_options: list[str] = []\n        self._env = {\n            \"UV_CACHE_DIR\": str(scratch / \"uv-cache\"),\n            \"UV_PYTHON_DOWNLOADS\": \"never\",\n            \"UV_SYSTEM_CERTS\": \"1\",\n            \"UV_LINK_MODE\": \"copy\",\n            \"UV_NO_PROGRESS\": \"1\",\n            \"UV_CONCURRENT_DOWNLOADS\": \"8\",\n        }\n    def adopt_pip_settings(self) -> list[str]:\n        listed = run(\"reading pip's settings\", *self._pip, \"config\", \"list\")\n        settings = {\n            name: ast.literal_eval(value).split()\n            for section in (\"global\"\
          , \"install\", \":env:\")\n            for name, value in re.findall(rf\"(?m)^{section}\\.([\\w-]+)=(.*)$$\", listed)\n        }\n        if settings.pop(\"no-index\", [\"0\"]) not in ([\"0\"], [\"false\"], [\"no\"], [\"off\"], []):\n            self.uv_options.append(\"--no-index\")\n        for name, words in settings.items():\n            if words and name in UV_VARIABLES:\n                self._env[UV_VARIABLES[name]] = (\",\" if name == \"find-links\" else \" \").join(words)\n        return [name for name in settings if not (name in UV_VARIABLES or HARMLESS.fullmatch(name))]\n    def prefer_indexes(self, urls: list[str]) -> None:\n        self._env[\"UV_INDEX\"] = \" \".join([*urls, self._env.get(\"UV_INDEX\", \"\")]).strip()\n    def pip_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:\n        quiet = [\"--no-input\", \"--no-user\", \"--no-cache-dir\", \"--no-warn-conflicts\"]\n        quiet += [\"--disable-pip-version-check\", \"--progress-bar=off\"\
          ]\n        command = [*self._pip, *self._for_this_python, \"install\", *quiet, \"--target\", target]\n        run(\"pip install\", *command, *arguments, cwd=cwd, PIP_ROOT_USER_ACTION=\"ignore\")\n    def uv(self, title: str, *arguments: str | Path, cwd: Path | None = None, **env: str) -> str:\n        if not self.uv_path:\n            self.pip_install(self.scratch / \"uv\", *UV)\n            self.uv_path = self.scratch / \"uv/bin/uv\"\n        own = {name: value for name, value in os.environ.items() if name.startswith(\"UV_\")}\n        env = {name: value for name, value in {**self._env, **own, **env}.items() if value}\n        return run(title, self.uv_path, *arguments, \"--python\", sys.executable, cwd=cwd, **env)\n    def uv_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:\n        options = [\"--target\", str(target), \"--no-editable\", *self.uv_options]\n        self.uv(\"uv pip install\", \"pip\", \"install\", *options, *arguments, cwd=cwd)\n\
          \        workers = min(os.cpu_count() or 1, MOST_COMPILERS)\n        precompile = [\"-ISm\", \"compileall\", \"-qq\", f\"-j{workers}\", \"-x\", \"/tests?/\", \".\"]\n        subprocess.run([sys.executable, *precompile], cwd=target, check=False)\n    def run_fetched(self, title: str, packages: list[str], *arguments: str, cwd: Path) -> str:\n        target = self.scratch / \"tool\"\n        install = [\"pip\", \"install\", \"--no-config\", \"--target\", str(target), *self.uv_options]\n        install += [\"--index-strategy=unsafe-best-match\", *packages]\n        self.uv(f\"fetching {packages[0]}\", *install, UV_CONSTRAINT=\"\")\n        alone = f\"import site, sys; site.addsitedir({str(target)!r})\\n\"\n        command = [sys.executable, \"-ISc\", alone + arguments[0], *arguments[1:]]\n        return run(title, *command, cwd=cwd, POETRY_VIRTUALENVS_CREATE=\"false\")\nclass Project:\n    def __init__(self, job: dict[str, Any], pins: str) -> None:\n        self._job = job\n      \
          \  self._scratch = Path(os.environ[\"TMPDIR\"])\n        self._tools = Tools(job, self._scratch)\n        self._folder = Path(job[\"folder\"]).absolute()\n        self._file = Path(job[\"file\"]).absolute()\n        self._pins = pins\n        self.target = Path(\".local\").absolute()\n    def install(self) -> None:\n        if self._file.name == \"requirements.txt\":\n            self._from_requirements()\n            return\n        for name in self._tools.adopt_pip_settings():\n            sys.stdout.write(f\"pip's setting {name} has no effect on {self._file.name}\\n\")\n        manifests = [\n            read_toml(each / \"pyproject.toml\") for each in (self._folder, self._file.parent)\n        ]\n        if self._file.suffix == \".lock\" and not self._job.get(\"isStale\"):\n            self._from_lock(manifests)\n        else:\n            self._from_manifest(manifests)\n    def _from_requirements(self) -> None:\n        needs_uv = self._job[\"installer\"] == \"uv\" and self._job[\"\
          folder\"] and \"members\" in self._job\n        has_uv = self._job[\"installer\"] == \"uv\" and self._tools.uv_path\n        if (needs_uv or has_uv) and (not self._tools.adopt_pip_settings() or needs_uv):\n            as_pip = [\"--no-config\", \"--index-strategy=unsafe-best-match\", \"-r\", self._file.name]\n            try:\n                self._tools.uv_install(self.target, *as_pip, *self._uv_pins(), cwd=self._folder)\n            except Failed:\n                if needs_uv:\n                    raise\n                shutil.rmtree(self.target, ignore_errors=True)\n            else:\n                return\n        written = self._file.read_bytes()\n        self._file.write_bytes(re.sub(rb\"(?m)^\\s*(-e|--editable)[ =]+\", b\"\", written))\n        pins = self._write(\"pins\", self._pins)\n        self._tools.pip_install(self.target, \"-r\", self._file.name, \"-c\", pins, cwd=self._folder)\n        self._file.write_bytes(written)\n    def _from_lock(self, manifests: list[dict[str,\
          \ Any]]) -> None:\n        if self._file.name == \"uv.lock\":\n            name = manifests[0].get(\"project\", {}).get(\"name\")\n            export = [\"export\", \"--frozen\", \"--no-config\", \"--no-default-groups\", \"--no-header\"]\n            export += [\"--no-emit-project\", *([f\"--package={name}\"] if name else [])]\n            locked = self._tools.uv(\"uv export\", *export, cwd=self._folder)\n        else:\n            main = \"from poetry.console.application import main; sys.exit(main())\"\n            export = [main, \"export\", \"--without-urls\", \"--only=main\"]\n            locked = self._tools.run_fetched(\"poetry export\", POETRY, *export, cwd=self._folder)\n        self._tools.prefer_indexes(indexes_of(manifests, \"uv\", \"index\"))\n        self._tools.prefer_indexes(indexes_of(manifests, \"poetry\", \"source\"))\n        options = [\"--no-config\", \"--no-deps\", \"--index-strategy=unsafe-first-match\"]\n        listed = self._write(\"locked\", locked)\n\
          \        self._tools.uv_install(self.target, *options, \"-r\", listed, cwd=self._file.parent)\n    def _from_manifest(self, manifests: list[dict[str, Any]]) -> None:\n        wanted = self._folder / \"pyproject.toml\"\n        if self._job[\"installer\"] == \"poetry\":\n            listed = self._tools.run_fetched(\n                \"reading pyproject.toml\", POETRY_CORE, LIST_POETRY_DEPENDENCIES, cwd=self._folder\n            )\n            self._tools.prefer_indexes(indexes_of(manifests, \"poetry\", \"source\"))\n            wanted = self._write(\"wanted\", listed)\n        if not (indexes_of(manifests, \"uv\", \"index\") or indexes_of(manifests, \"poetry\", \"source\")):\n            self._tools.uv_options.append(\"--index-strategy=unsafe-best-match\")\n        elif self._job.get(\"isStale\"):\n            self._tools.uv_options.append(\"--index-strategy=unsafe-first-match\")\n        if self._job.get(\"isStale\") and not self._pins:\n            packages = read_toml(self._file).get(\"\
          package\", [])\n            kept = \"\".join(f\"{p['name']}=={p['version']}\\n\" for p in packages if \"version\" in p)\n            resolve = [\"pip\", \"compile\", \"--quiet\", \"-o\", str(self._write(\"kept\", kept))]\n            self._tools.uv(\n                \"uv pip compile\", *resolve, *self._tools.uv_options, wanted, cwd=self._folder\n            )\n            resolved = (self._scratch / \"kept.txt\").read_text(encoding=\"utf-8\")\n            self._pins = \"\\n\".join(re.findall(r\"(?m)^[\\w.-]+==\\S+\", resolved))\n        self._tools.uv_install(self.target, \"-r\", wanted, *self._uv_pins(), cwd=self._folder)\n    def _uv_pins(self) -> list[str | Path]:\n        commits = \"\\n\".join(re.findall(f\"(?m)^{GIT_PIN}(.*)\", self._pins))\n        pins: list[str | Path] = [\"-c\", self._write(\"pins\", self._pins)] if self._pins else []\n        return pins + ([\"--overrides\", self._write(\"commits\", commits)] if commits else [])\n    def _write(self, name: str, text:\
          \ str) -> Path:\n        path = self._scratch / f\"{name}.txt\"\n        path.write_text(text, encoding=\"utf-8\")\n        return path\ndef indexes_of(manifests: list[dict[str, Any]], tool: str, key: str) -> list[str]:\n    tables = (manifest.get(\"tool\", {}).get(tool, {}) for manifest in manifests)\n    return list(\n        {each[\"url\"]: 0 for table in tables for each in table.get(key, []) if \"url\" in each}\n    )\ndef versions_in(target: Path) -> str:\n    lines = []\n    for package in metadata.distributions(path=[str(target)]):\n        name, origin = (\n            package.metadata[\"Name\"],\n            json.loads(package.read_text(\"direct_url.json\") or \"{}\"),\n        )\n        if not origin:\n            lines.append(f\"{name}=={package.version}\\n\")\n        elif origin.get(\"vcs_info\", {}).get(\"vcs\") == \"git\":\n            within = f\"#subdirectory={origin['subdirectory']}\" if \"subdirectory\" in origin else \"\"\n            commit = origin[\"vcs_info\"\
          ][\"commit_id\"]\n            lines.append(f\"{GIT_PIN}{name} @ git+{origin['url']}@{commit}{within}\\n\")\n    return \"\".join(sorted(lines))\ndef main() -> None:\n    versions = Path(os.environ[\"INSTALL_VERSIONS\"])\n    settings = Path(os.environ[\"INSTALL_REGISTRY\"], \"pip.conf\")\n    if settings.is_file():\n        os.environ[\"PIP_CONFIG_FILE\"] = str(settings)\n    pins = versions.read_text(encoding=\"utf-8\") if versions.exists() else \"\"\n    project = Project(json.loads(os.environ[\"INSTALL_JOB\"]), pins)\n    try:\n        project.install()\n    except Failed:\n        sys.exit(1)\n    project.target.mkdir(exist_ok=True)\n    if not versions.exists():\n        versions.write_text(versions_in(project.target), encoding=\"utf-8\")\nif __name__ == \"__main__\":\n    main()"
        env:
        - name: FUNC_NAME
          value: stale
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        - name: HOME
          value: /tmp
        - name: TMPDIR
          value: /tmp
        - name: GITFN_TARGET
          value: /kubeless
        - name: GITFN_MOUNTS
          value: /gitfn
        - name: GITFN_STORE
          value: http://gitfn.gitfn-system.svc/store/v1/29736015-569e-4834-886b-15a039bed1df
        - name: GITFN_LAYER
          value: a5e5b9bde7e295570cf904e2f7ac6186
        - name: GITFN_LAYER_IS_WHOLE
        - name: GITFN_SOURCE
        - name: GITFN_LIBRARIES
          value: .local
        - name: INSTALL_MESSAGE
          value: /dev/termination-log
        - name: GITFN_TOOLCHAIN
          value: python3
        - name: GITFN_TRANSFER_PY
          value: "import http.client\nimport signal\nimport sys\nfrom contextlib import suppress\nfrom pathlib import Path\nfrom urllib.parse import urlsplit\nif __name__ == \"__main__\":\n    address, seconds, token, answer, upload = sys.argv[1:]\n    url = urlsplit(address)\n    signal.alarm(int(seconds))\n    connection = http.client.HTTPConnection(url.netloc)\n    with suppress(OSError, http.client.HTTPException):\n        connection.putrequest(\"PUT\" if upload else \"GET\", f\"{url.path}?{url.query}\")\n        connection.putheader(\"Authorization\", f\"Bearer {Path(token).read_text()}\")\n        connection.putheader(\"Content-Length\", str(Path(upload).stat().st_size if upload else 0))\n        connection.endheaders()\n        with Path(upload or \"/dev/null\").open(\"rb\") as file:\n            while chunk := file.read(1 << 16):\n                connection.send(chunk)\n                signal.alarm(int(seconds))\n        response = connection.getresponse()\n        with Path(answer).open(\"\
            wb\") as output:\n            while chunk := response.read1(1 << 20):\n                output.write(chunk)\n                signal.alarm(int(seconds))\n        if not response.length:\n            sys.stdout.write(str(response.status))"
        - name: INSTALL_JOB
          value: '{"file": "uv.lock", "installer": "uv", "isStale": true, "members": [""], "folder": ""}'
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        name: install
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /tmp
          name: scratch
        - mountPath: /kubeless
          name: sources
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        - mountPath: /gitfn/store
          name: store-token
          readOnly: true
        - mountPath: /gitfn/registry
          name: registry
          readOnly: true
        - mountPath: /gitfn/versions
          name: versions
          readOnly: true
        workingDir: /tmp
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      serviceAccount: functions
      serviceAccountName: functions
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: stale
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 29736015-569e-4834-886b-15a039bed1df
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - emptyDir: {}
        name: scratch
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: stale-bundle-f6d18da0c0b1c6c3
      - name: store-token
        projected:
          defaultMode: 420
          sources:
          - serviceAccountToken:
              audience: gitfn.dev/store
              expirationSeconds: 600
              path: token
      - name: registry
        secret:
          defaultMode: 420
          optional: true
          secretName: serverless-package-registry-config
      - name: versions
        secret:
          defaultMode: 420
          optional: true
          secretName: stale-versions-875e33502c0d32d3
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:47Z'
    lastUpdateTime: '2027-01-02T10:52:47Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:46Z'
    lastUpdateTime: '2027-01-02T10:52:47Z'
    message: ReplicaSet "stale-6dbbf98f65" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
    gitfn.dev/commit: c8091c243208790a69b748adfad0081065f406a5
    gitfn.dev/user-keys: '{"labels": ["gitfn.dev/set"]}'
  creationTimestamp: '2027-01-02T10:53:31Z'
  generation: 1
  labels:
    gitfn.dev/set: shop
    serverless.kyma-project.io/function-name: tax
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  name: tax
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tax
    uid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  uid: 38a8c28d-17e9-4ed0-8649-cd859c91314a
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: tax
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: c8091c243208790a69b748adfad0081065f406a5
        gitfn.dev/digest: 4d9ab3386dd2f530701e2e0626530a80cdb707b6dcda6d1336f1579336224238
        gitfn.dev/template-hash: 4b8472ee780d1d2f
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: tax
        serverless.kyma-project.io/function-name: tax
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: tax
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: ONE
          value: '1'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: tax
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 9c8ef914-73c5-4770-ba69-2f21c70f3ac7
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: tax-bundle-39d9252a17c6f35c
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:53:31Z'
    lastUpdateTime: '2027-01-02T10:53:31Z'
    message: ReplicaSet "tax-67788cd54f" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '1'
    gitfn.dev/commit: 08995c4caecfb093eb4b846d3d2cecf30cba15cd
  creationTimestamp: '2027-01-02T10:54:02Z'
  generation: 1
  labels:
    serverless.kyma-project.io/function-name: tested
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  name: tested
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: tested
    uid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  uid: 7caa6eaf-0150-4277-8e8b-22109adc5166
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: tested
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 08995c4caecfb093eb4b846d3d2cecf30cba15cd
        gitfn.dev/digest: 1e97d465534cd1216b96ee8c2d92bd661c6fa951c8fab115aecfbec18224fda7
        gitfn.dev/template-hash: 8710f58b3436fa59
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: tested
        serverless.kyma-project.io/function-name: tested
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: tested
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: tested
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: aac2b466-b2a3-40b2-8e72-38f139f817c2
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: tested-bundle-1a08dcc60abcc713
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:54:02Z'
    lastUpdateTime: '2027-01-02T10:54:02Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:54:02Z'
    lastUpdateTime: '2027-01-02T10:54:02Z'
    message: ReplicaSet "tested-55d48cdf8d" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: '2'
    gitfn.dev/commit: 8e543f0b36867d01560846000e195cfe8e97fb4a
  creationTimestamp: '2027-01-02T10:52:52Z'
  generation: 2
  labels:
    serverless.kyma-project.io/function-name: watched
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  name: watched
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: watched
    uid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  uid: b1adc706-26bc-4cd9-a922-451258b33e92
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      serverless.kyma-project.io/function-name: watched
      serverless.kyma-project.io/managed-by: function-controller
      serverless.kyma-project.io/resource: deployment
      serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        gitfn.dev/call-report: owed
        gitfn.dev/commit: 8e543f0b36867d01560846000e195cfe8e97fb4a
        gitfn.dev/digest: 1a3c391e449378dcd5fa46d011d2446ef214395d7c3ea37be615d7ab29b13520
        gitfn.dev/template-hash: 83fa85d09e4ce526
        proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
        rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
        rt-cfg.kyma-project.io/alter-img-registry: 'true'
        sidecar.istio.io/nativeSidecar: 'true'
      labels:
        app.kubernetes.io/name: watched
        serverless.kyma-project.io/function-name: watched
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/resource: deployment
        serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
    spec:
      containers:
      - command:
        - sh
        - -c
        - "set -eu\nlanguage=$$1 source=$$2\nshift 2\nif [ -d /gitfn/bundle ]; then\n  cat /gitfn/bundle/* | tar -xzomf - -C \"$$source\"\nfi\ncase $$language in\n  python)\n    export PYTHONPATH=\"$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}\"\n    cd /\n    [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py\n    [ $$# -gt 0 ] || set -- python server.py\n    ;;\n  nodejs)\n    [ -s \"$$source/package.json\" ] || echo '{}' >\"$$source/package.json\"\n    cd \"$$source/..\"\n    [ $$# -gt 0 ] || set -- node server.mjs\n    ;;\n  *)\n    cd \"$${FUNCTION_PATH:-$$source}\"\n    if [ $$# = 0 ]; then\n      set -- \"$$PWD/$$MOD_NAME\"\n      if [ ! -f \"$$1\" ] || [ ! -x \"$$1\" ]; then\n        echo \"$$MOD_NAME: no executable file of that name was committed or built;\" \\\n          \"check its mode and spec.handler, or give the Environment a command\" |\n          tee /dev/termination-log >&2\n        exit 65\n      fi\n    fi\n    ;;\nesac\n\"$$@\" &\nserver=$$!\nfor signal\
          \ in TERM INT HUP QUIT USR1 USR2; do\n  trap \"signalled=true; kill -s $$signal $$server 2>/dev/null || :\" $$signal\ndone\nwhile :; do\n  signalled='' code=0\n  wait $$server || code=$$?\n  [ \"$$signalled\" ] && [ $$code -gt 128 ] || exit $$code\ndone"
        - launcher
        - python
        - /kubeless
        env:
        - name: FUNC_NAME
          value: watched
        - name: SERVICE_NAMESPACE
          value: released-2
        - name: TRACE_COLLECTOR_ENDPOINT
        - name: PUBLISHER_PROXY_ADDRESS
          value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
        - name: FUNC_RUNTIME
          value: python312
        - name: MOD_NAME
          value: handler
        - name: FUNC_HANDLER
          value: main
        - name: PYTHONUNBUFFERED
          value: 'TRUE'
        - name: FUNCTION_PATH
          value: /kubeless
        image: localhost/gitfn-python312:0.1.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 39
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
          timeoutSeconds: 4
        name: function
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 2
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /kubeless
          name: sources
        - mountPath: /.local
          name: local
        - mountPath: /gitfn/bundle
          name: bundle
          readOnly: true
        workingDir: /kubeless
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
        supplementalGroups:
        - 1000
      terminationGracePeriodSeconds: 190
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            serverless.kyma-project.io/function-name: watched
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: deployment
            serverless.kyma-project.io/uuid: 0f815089-167a-4960-9eda-a2f4cb7b925c
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sources
      - emptyDir: {}
        name: local
      - name: bundle
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: part
                path: '0000'
              name: watched-bundle-947c5de71f492095
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: '2027-01-02T10:52:53Z'
    lastUpdateTime: '2027-01-02T10:52:53Z'
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: 'True'
    type: Available
  - lastTransitionTime: '2027-01-02T10:52:52Z'
    lastUpdateTime: '2027-01-02T10:52:54Z'
    message: ReplicaSet "watched-68f9f8d866" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: 'True'
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: batch/v1
kind: CronJob
metadata:
  creationTimestamp: '2027-01-02T10:52:42Z'
  generation: 1
  labels:
    gitfn.dev/schedule: nightly
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/resource: schedule
    serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  name: orders-nightly-baf21e
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: orders
    uid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
  uid: 33e096db-92bb-46dd-8fe6-9c7a72116d86
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 3
  jobTemplate:
    metadata: {}
    spec:
      activeDeadlineSeconds: 3600
      backoffLimit: 0
      template:
        metadata:
          annotations:
            sidecar.istio.io/nativeSidecar: 'true'
          labels:
            gitfn.dev/schedule: nightly
            serverless.kyma-project.io/function-name: orders
            serverless.kyma-project.io/managed-by: function-controller
            serverless.kyma-project.io/resource: schedule
            serverless.kyma-project.io/uuid: 5d9d6739-c16a-4f0c-800c-1fc013b3cdac
        spec:
          automountServiceAccountToken: false
          containers:
          - command:
            - python
            - -c
            - "\"\"\"Runs in a schedule's pod, as the argument of `python -c`: calls the Function once.\"\"\"\nimport os\nimport sys\nimport urllib.error\nimport urllib.request\nfrom pathlib import Path\nif __name__ == \"__main__\":\n    data = os.environ.get(\"DATA\", \"\").encode()\n    headers = {\"Content-Type\": \"application/json\"}\n    request = urllib.request.Request(sys.argv[1], data, headers, method=\"POST\")  # noqa: S310\n    try:\n        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=3600)\n    except OSError as error:\n        is_answer = isinstance(error, urllib.error.HTTPError)\n        cause = f\"the Function answered {getattr(error, 'code', '')}\" if is_answer else str(error)\n        Path(\"/dev/termination-log\").write_text(cause)\n        sys.exit(cause)"
            - http://orders.released-2.svc/
            env:
            - name: DATA
            image: localhost/gitfn-python312:0.1.0
            imagePullPolicy: IfNotPresent
            name: call
            resources:
              limits:
                cpu: 250m
                memory: 64Mi
              requests:
                cpu: 10m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              privileged: false
              readOnlyRootFilesystem: true
              runAsNonRoot: true
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          enableServiceLinks: false
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext:
            fsGroup: 1000
            runAsGroup: 1000
            runAsUser: 1000
            seccompProfile:
              type: RuntimeDefault
            supplementalGroups:
            - 1000
          terminationGracePeriodSeconds: 30
  schedule: 0 3 * * *
  startingDeadlineSeconds: 300
  successfulJobsHistoryLimit: 1
  suspend: false
  timeZone: UTC
status: {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    gitfn.dev/chart-keys: ''
    gitfn.dev/route: prices-pr-1.released-2.fn.test
  creationTimestamp: '2027-01-02T10:54:01Z'
  generation: 1
  labels:
    serverless.kyma-project.io/function-name: prices-pr-1
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  name: prices-pr-1-ec045e2de3
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: prices-pr-1
    uid: 0a5ea1c5-ee37-4783-8d4e-682eda79d7df
  uid: 70989b17-ee16-4c8f-a77b-8cc33fb5cb38
spec:
  rules:
  - host: prices-pr-1.released-2.fn.test
    http:
      paths:
      - backend:
          service:
            name: prices-pr-1
            port:
              number: 80
        path: /
        pathType: Prefix
status:
  loadBalancer: {}
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 192.0.2.2
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  annotations:
    gitfn.dev/wakes: sleeper=1
  creationTimestamp: '2027-01-02T10:53:27Z'
  generation: 2
  labels:
    endpointslice.kubernetes.io/managed-by: activator.gitfn.dev
    gitfn.dev/detour: '1'
    kubernetes.io/service-name: sleeper
    serverless.kyma-project.io/function-name: sleeper
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  name: sleeper-activator
  namespace: released-2
  ownerReferences:
  - apiVersion: serverless.kyma-project.io/v1alpha2
    blockOwnerDeletion: true
    controller: true
    kind: Function
    name: sleeper
    uid: 1a08a2ab-3fe6-4799-8a9a-baf2da3fe8ee
  uid: 0b22f285-3548-43c0-9e9e-28d5bc778897
ports:
- name: http
  port: 28643
  protocol: TCP
