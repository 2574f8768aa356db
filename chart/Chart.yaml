apiVersion: v2
name: gitfn
description: A GitOps reconciler for git-sourced functions
type: application
version: 0.3.0
appVersion: "0.3.0"
kubeVersion: ">=1.30.0-0"
keywords: [gitops, serverless, functions, kyma]
