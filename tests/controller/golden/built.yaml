metadata:
  labels:
    app.kubernetes.io/name: orders
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a1b2c3d
    serverless.kyma-project.io/resource: deployment
  annotations:
    sidecar.istio.io/nativeSidecar: 'true'
    proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
    rt-cfg.kyma-project.io/alter-img-registry: 'true'
    rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
    gitfn.dev/digest: e4c226431e881c0a2e801f5024ff2861aa3f1e187633cb4944079174da6cf8a2
    gitfn.dev/stored: layer:b0258fbf6ec2ba4a2876a4b2625998be
spec:
  initContainers:
  - name: build
    image: builder
    command:
    - sh
    - -c
    - |-
      transfer() {
        token=$$GITFN_MOUNTS/store/token
        if has curl; then
          code=$$(printf 'Authorization: Bearer %s\n' "$$(cat "$$token")" |
            curl -q -s --noproxy '*' -H @- -H Expect: --connect-timeout "$$2" -y "$$2" -Y 1 \
              -w '%{http_code}' -o "$$answer" $${3:+-T "$$3"} "$$1") && echo "$$code"
        elif [ "$${GITFN_TRANSFER_PY-}" ] && has python3; then
          python3 -ISc "$$GITFN_TRANSFER_PY" "$$1" "$$2" "$$token" "$$answer" "$${3-}"
        elif [ "$${GITFN_TRANSFER_JS-}" ] && has node; then
          NODE_OPTIONS='' node -e "$$GITFN_TRANSFER_JS" "$$1" "$$2" "$$token" "$$answer" "$${3-}"
        else
          echo "to call it, the image needs curl, python3 or node" >"$$answer"
          echo nothing
        fi
      }
      ask() {
        rm -f "$$answer"
        status=$$({ transfer "$$GITFN_STORE/$$1$${3:+?sha256=$$(sha256 <"$$3")}" "$$2" "$${3-}" || :; } 2>/dev/null)
      }
      last_answer() {
        case $$status in
          '') echo "the store did not answer" ;;
          *) echo "the store answered $$status: $$(head -c 300 "$$answer")" ;;
        esac
      }
      log=$$TMPDIR/log
      fail() {
        printf '%s\n' "$$2" >"$$INSTALL_MESSAGE"
        printf '%s\n' "$$2" >&2
        exit "$$1"
      }
      logged() {
        { code=0; "$$@" 2>&1 || code=$$?; echo $$code >"$$log.code"; } |
          while IFS= read -r line || [ "$$line" ]; do
            case $$line in
              *://*) line=$$(printf %s "$$line" | sed -E 's|://[^/ ]*@|://|g; s|(://[^/? ]*)[/?][^ ]*|\1/...|g') ;;
            esac
            printf '%s\n' "$$line"
          done | tee "$$log"
        return "$$(cat "$$log.code")"
      }
      pack() {
        archive=$$1
        shift
        { tar -cf - "$$@" || touch "$$TMPDIR/incomplete"; } | gzip -1 >"$$archive" && [ ! -f "$$TMPDIR/incomplete" ]
      }
      make_layer() {
        mkdir "$$TMPDIR/source"
        unpack_source "$$TMPDIR/source"
        cd "$$SRC_PKG"
        logged "$$@" || fail $$? "$$(tail -n 20 "$$log" | tail -c 2000)"
        [ "$$(ls -A "$$target")" ] || fail 1 "the build command wrote nothing to \$$DEPLOY_PKG"
        [ -z "$$GITFN_STORE" ] || upload_layer
      }
      target=$$GITFN_TARGET
      answer=$$TMPDIR/answer
      brief=2 patience=20
      source_attempts=60
      has() { command -v "$$1" >/dev/null; }
      sha256() { sha256sum | cut -d' ' -f1; }
      empty() {
        chmod -R u+w "$$1" 2>/dev/null || :
        rm -rf "$${1:?}"/* "$$1"/.[!.]* "$$1"/..?* 2>/dev/null || :
      }
      unpack_source() {
        if [ "$$GITFN_SOURCE" ]; then
          download_source
          tar -xzomf "$$answer" -C "$$1"
        else
          cat "$$GITFN_MOUNTS"/bundle/* | tar -xzomf - -C "$$1"
        fi
      }
      download_source() {
        attempts=0
        until ask "sources/$$GITFN_SOURCE" "$$patience" && [ "$$status" = 200 ]; do
          [ $$attempts -gt 0 ] || echo "Waiting for the source: $$(last_answer)"
          [ $$((attempts += 1)) -lt $$source_attempts ] ||
            fail 1 "the source is too large for Secrets and comes from the controller, but $$(last_answer)"
          sleep 1
        done
        [ "$$(sha256 <"$$answer")" = "$$GITFN_SOURCE" ] || fail 1 "the store sent a damaged source"
      }
      platform() {
        toolchain=$$({ cat /etc/os-release; "$$GITFN_TOOLCHAIN" --version; } 2>/dev/null | sha256)
        printf '%s-%.12s' "$$(uname -m)" "$$toolchain"
      }
      fetch_layer() {
        [ "$$GITFN_STORE" ] || return 1
        layer=layers/$$1/$$platform
        ask "$$layer" $$brief
        [ "$$status" != 409 ] || echo "Waiting for another pod to make the layer"
        while [ "$$status" = 409 ]; do
          sleep 1
          ask "$$layer" $$brief
        done
        [ "$$status" != 200 ] || return 0
        echo "Making the layer: $$(last_answer)"
        [ "$$status" ] || patience=$$brief
        return 1
      }
      download_layer() {
        fetch_layer "$$GITFN_LAYER" || return 1
        unpack_layer && return
        echo "Making the layer: the stored one does not unpack"
        empty "$$target"
        return 1
      }
      unpack_layer() {
        if [ -z "$$GITFN_LAYER_IS_WHOLE" ]; then
          tar -xzof "$$answer" -C "$$target"
        elif [ "$$GITFN_LIBRARIES" = .local ]; then
          tar -xzomf "$$answer" -C "$$target" --exclude ./.local && tar -xzof "$$answer" -C "$$target" ./.local
        else
          tar -xzomf "$$answer" -C "$$target"
        fi
      }
      upload_layer() {
        cd "$$target"
        set --
        if [ "$$GITFN_LAYER_IS_WHOLE" ]; then
          for name in ./* ./.[!.]* ./..?*; do
            if [ -e "$$name" ] || [ -L "$$name" ]; then set -- "$$@" "$$name"; fi
          done
        elif [ "$${GITFN_OUTPUT-}" ]; then
          libraries >"$$TMPDIR/names"
          set -- -T "$$TMPDIR/names"
        else
          set -- "./$$GITFN_LIBRARIES"
        fi
        pack "$$TMPDIR/layer" "$$@" || { echo "The layer is not kept: it cannot be packed"; return; }
        put_layer "$$GITFN_LAYER" "$$TMPDIR/layer"
      }
      put_layer() {
        ask "layers/$$1/$$platform" "$$patience" "$$2"
        case $$status in
          20?) echo "The layer is in the store" ;;
          *) echo "The layer is not kept: $$(last_answer)" ;;
        esac
      }
      fill() {
        if [ -z "$$GITFN_LAYER" ]; then
          unpack_source "$$target"
        elif download_layer; then
          echo "Took the layer from the store"
          [ "$$GITFN_LAYER_IS_WHOLE" ] || unpack_source "$$target"
        else
          make_layer "$$@"
        fi
      }
      prepare() {
        empty "$$target"
        empty "$$TMPDIR"
        platform=$$(platform)
        if [ "$${GITFN_OUTPUT-}" ]; then fill_built "$$@"; else fill "$$@"; fi
        empty "$$TMPDIR"
      }
      set -eu
      trap 'exit 143' TERM
      prepare "$$@" &
      wait $$!
    - build
    - build
    workingDir: /tmp
    env:
    - name: HOME
      value: /tmp
    - name: TMPDIR
      value: /tmp
    - name: GITFN_TARGET
      value: /function
    - name: GITFN_MOUNTS
      value: /gitfn
    - name: GITFN_STORE
      value: http://gitfn/store/v1/0a1b2c3d
    - name: GITFN_LAYER
      value: b0258fbf6ec2ba4a2876a4b2625998be
    - name: GITFN_LAYER_IS_WHOLE
      value: 'true'
    - name: GITFN_SOURCE
      value: ''
    - name: GITFN_LIBRARIES
      value: ''
    - name: INSTALL_MESSAGE
      value: /dev/termination-log
    - name: GITFN_TOOLCHAIN
      value: 'true'
    - name: GITFN_TRANSFER_PY
      value: |-
        import http.client
        import signal
        import sys
        from contextlib import suppress
        from pathlib import Path
        from urllib.parse import urlsplit
        if __name__ == "__main__":
            address, seconds, token, answer, upload = sys.argv[1:]
            url = urlsplit(address)
            signal.alarm(int(seconds))
            connection = http.client.HTTPConnection(url.netloc)
            with suppress(OSError, http.client.HTTPException):
                connection.putrequest("PUT" if upload else "GET", f"{url.path}?{url.query}")
                connection.putheader("Authorization", f"Bearer {Path(token).read_text()}")
                connection.putheader("Content-Length", str(Path(upload).stat().st_size if upload else 0))
                connection.endheaders()
                with Path(upload or "/dev/null").open("rb") as file:
                    while chunk := file.read(1 << 16):
                        connection.send(chunk)
                        signal.alarm(int(seconds))
                response = connection.getresponse()
                with Path(answer).open("wb") as output:
                    while chunk := response.read1(1 << 20):
                        output.write(chunk)
                        signal.alarm(int(seconds))
                if not response.length:
                    sys.stdout.write(str(response.status))
    - name: GITFN_TRANSFER_JS
      value: |-
        const fs = require("fs");
        const http = require("http");
        const { pipeline } = require("stream");
        const [url, seconds, token, answer, upload] = process.argv.slice(1);
        const silence = setTimeout(() => process.kill(process.pid, "SIGALRM"), seconds * 1000);
        const alive = () => silence.refresh();
        const headers = {
          Authorization: `Bearer $${fs.readFileSync(token)}`,
          "Content-Length": upload ? fs.statSync(upload).size : 0,
        };
        const request = http.request(url, { method: upload ? "PUT" : "GET", headers, agent: false });
        request.on("error", () => process.exit(1));
        request.on("response", (response) => {
          pipeline(response.on("data", alive), fs.createWriteStream(answer), (error) => {
            if (!error) fs.writeSync(1, String(response.statusCode));
            process.exit();
          });
        });
        if (upload) fs.createReadStream(upload).on("data", alive).pipe(request);
        else request.end();
    - name: SRC_PKG
      value: /tmp/source
    - name: DEPLOY_PKG
      value: /function
    - name: REGISTRY_CONFIG
      value: /gitfn/registry
    - name: MOD_NAME
      value: handler
    - name: FUNC_HANDLER
      value: main
    volumeMounts:
    - name: scratch
      mountPath: /tmp
      readOnly: false
    - name: sources
      mountPath: /function
      readOnly: false
    - name: bundle
      mountPath: /gitfn/bundle
      readOnly: true
    - name: store-token
      mountPath: /gitfn/store
      readOnly: true
    - name: registry
      mountPath: /gitfn/registry
      readOnly: true
    resources:
      requests:
        cpu: 10m
        memory: 64Mi
      limits:
        memory: 512Mi
    securityContext:
      privileged: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      runAsNonRoot: true
    terminationMessagePolicy: FallbackToLogsOnError
  containers:
  - name: function
    image: runtime
    ports:
    - containerPort: 8080
    env:
    - name: FUNC_NAME
      value: orders
    - name: SERVICE_NAMESPACE
      value: shop
    - name: TRACE_COLLECTOR_ENDPOINT
      value: ''
    - name: PUBLISHER_PROXY_ADDRESS
      value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
    - name: FUNC_RUNTIME
      value: go
    - name: MOD_NAME
      value: handler
    - name: FUNC_HANDLER
      value: main
    - name: FUNCTION_PATH
      value: /function
    volumeMounts:
    - name: tmp
      mountPath: /tmp
      readOnly: false
    - name: sources
      mountPath: /function
      readOnly: false
    resources:
      requests:
        cpu: 10m
        memory: 64Mi
      limits:
        memory: 512Mi
    securityContext:
      privileged: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      runAsNonRoot: true
    startupProbe:
      httpGet:
        path: /healthz
        port: 8080
      periodSeconds: 1
      failureThreshold: 300
    readinessProbe:
      httpGet:
        path: /healthz
        port: 8080
      periodSeconds: 5
      failureThreshold: 3
      timeoutSeconds: 2
    livenessProbe:
      httpGet:
        path: /healthz
        port: 8080
      periodSeconds: 5
      failureThreshold: 39
      timeoutSeconds: 4
      terminationGracePeriodSeconds: 10
    lifecycle:
      preStop:
        sleep:
          seconds: 5
    command:
    - sh
    - -c
    - |-
      set -eu
      language=$$1 source=$$2
      shift 2
      if [ -d /gitfn/bundle ]; then
        cat /gitfn/bundle/* | tar -xzomf - -C "$$source"
      fi
      case $$language in
        python)
          export PYTHONPATH="$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}"
          cd /
          [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py
          [ $$# -gt 0 ] || set -- python server.py
          ;;
        nodejs)
          [ -s "$$source/package.json" ] || echo '{}' >"$$source/package.json"
          cd "$$source/.."
          [ $$# -gt 0 ] || set -- node server.mjs
          ;;
        *)
          cd "$${FUNCTION_PATH:-$$source}"
          if [ $$# = 0 ]; then
            set -- "$$PWD/$$MOD_NAME"
            if [ ! -f "$$1" ] || [ ! -x "$$1" ]; then
              echo "$$MOD_NAME: no executable file of that name was committed or built;" \
                "check its mode and spec.handler, or give the Environment a command" |
                tee /dev/termination-log >&2
              exit 65
            fi
          fi
          ;;
      esac
      "$$@" &
      server=$$!
      for signal in TERM INT HUP QUIT USR1 USR2; do
        trap "signalled=true; kill -s $$signal $$server 2>/dev/null || :" $$signal
      done
      while :; do
        signalled='' code=0
        wait $$server || code=$$?
        [ "$$signalled" ] && [ $$code -gt 128 ] || exit $$code
      done
    - launcher
    - other
    - /function
    workingDir: /function
  volumes:
  - name: tmp
    emptyDir: {}
  - name: sources
    emptyDir: {}
  - name: scratch
    emptyDir: {}
  - name: bundle
    projected:
      sources:
      - secret:
          name: part
          items:
          - key: part
            path: '0000'
  - name: store-token
    projected:
      sources:
      - serviceAccountToken:
          audience: gitfn.dev/store
          expirationSeconds: 600
          path: token
  - name: registry
    secret:
      secretName: serverless-package-registry-config
      optional: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    supplementalGroups:
    - 1000
    seccompProfile:
      type: RuntimeDefault
  terminationGracePeriodSeconds: 190
  enableServiceLinks: false
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        serverless.kyma-project.io/function-name: orders
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/uuid: 0a1b2c3d
        serverless.kyma-project.io/resource: deployment
    maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys:
    - pod-template-hash
