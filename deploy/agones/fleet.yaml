# One Hindbrain beside each game server, on the pod's loopback, so it needs no tokens or TLS.
# Replace the two images and the `game` container. docs/deployment.md has the measurements.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: shooter
spec:
  replicas: 2
  template:
    spec:
      container: game
      ports:
        - { name: game, containerPort: 7777, protocol: UDP }
      template:
        spec:
          # Or a Service named hindbrain-something would add HINDBRAIN_* variables.
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: { type: RuntimeDefault }
          containers:
            # It connects to http://127.0.0.1:7420.
            - name: game
              image: registry.example.com/shooter:1.0.0
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
          initContainers:
            # A native sidecar: it starts before the game, stops after it, and restarts alone.
            # It has no readiness probe, since a server without bots can still be played on.
            - name: hindbrain
              image: registry.example.com/hindbrain:0.2.0
              restartPolicy: Always
              args:
                - serve
                - --listen=127.0.0.1:7420
                # The kubelet and Prometheus come by the pod's address, which may be IPv4 or IPv6.
                - "--admin=[::]:8420"
                - --threads=1
                # There is no other replica to hand a match to.
                - --drain-s=1
                - --cache-dir=/var/cache/hindbrain
                - --log-json
              ports:
                - { name: hindbrain-admin, containerPort: 8420 }
              # For one match of up to 32 bots at 20 ticks a second. A CPU limit would delay ticks.
              resources:
                requests: { cpu: 50m, memory: 128Mi }
                limits: { memory: 512Mi }
              startupProbe:
                httpGet: { path: /readyz, port: 8420 }
                periodSeconds: 1
                timeoutSeconds: 2
                failureThreshold: 30
              livenessProbe:
                httpGet: { path: /livez, port: 8420 }
                periodSeconds: 15
                timeoutSeconds: 12
                failureThreshold: 2
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                # Outlives the container, so a restart need not bake the level again.
                - { name: hindbrain-cache, mountPath: /var/cache/hindbrain }
                # Hides the token that Agones mounts for its own sidecar.
                - { name: hindbrain-empty, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
          volumes:
            - { name: hindbrain-cache, emptyDir: { sizeLimit: 2Gi } }
            - { name: hindbrain-empty, emptyDir: {} }
