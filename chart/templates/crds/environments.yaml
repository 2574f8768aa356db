# Generated from the models by `python -m reconciler.api.crd DIR`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
  name: environments.gitfn.dev
spec:
  group: gitfn.dev
  names:
    kind: Environment
    listKind: EnvironmentList
    plural: environments
    singular: environment
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.image
      name: Image
      type: string
    - jsonPath: .spec.builder.image
      name: Builder
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A runtime that Functions in any namespace can name in spec.runtime.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              builder:
                description: Builds each revision once. Without it, the files run as they were committed.
                properties:
                  command:
                    description: The program and its arguments. It reads $SRC_PKG and writes to $DEPLOY_PKG.
                    items:
                      type: string
                    minItems: 1
                    type: array
                  image:
                    description: The image with the toolchain.
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: must be an image name, with no spaces
                      rule: self.matches(r'^([!-~]+)$')
                required:
                - image
                - command
                type: object
              callReport:
                description: The server answers GET /metrics?report=calls, by which revisions are judged
                  and may sleep.
                type: boolean
              command:
                description: The program that starts the server, and its arguments.
                items:
                  type: string
                minItems: 1
                type: array
              dependencyFile:
                description: Where inline dependencies are written, such as Gemfile.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: must be a file's name, such as Gemfile
                  rule: self.matches(r'^([A-Za-z0-9][-A-Za-z0-9_.]*)$')
              extensions:
                description: The extensions of the language's source files, such as .go.
                items:
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                  - message: must be a file extension, such as .go
                    rule: self.matches(r'^(\.?[A-Za-z0-9][-A-Za-z0-9_+.]*)$')
                maxItems: 32
                type: array
              image:
                description: The image that runs the Function.
                maxLength: 1024
                type: string
                x-kubernetes-validations:
                - message: must be an image name, with no spaces
                  rule: self.matches(r'^([!-~]+)$')
              language:
                description: 'For an image derived from a built-in runtime: install and start as that
                  runtime does.'
                enum:
                - python
                - nodejs
                type: string
            required:
            - image
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name of a built-in runtime cannot be used; choose another, such as python312-custom
          rule: '!(self.metadata.name in [''python312'', ''python313'', ''python314'', ''nodejs20'', ''nodejs22'',
            ''nodejs24'', ''nodejs26''])'
    served: true
    storage: true
