# A pod for each agent: deskhand-0, deskhand-1 and so on, each with a home that lasts.
# docs/install.md says how a host reaches one.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: deskhand
spec:
  serviceName: deskhand
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: deskhand }
  template:
    metadata:
      labels: { app: deskhand }
    spec:
      # An agent with a browser has no business with the cluster's API.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        # Otherwise each start would open the private files of the home to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: deskhand
          image: deskhand # as `make image` built it, under the name that you pushed it to
          # The console keeps the pod up and the inbox's timers running. It listens on loopback only.
          args: [console, --port, "8765"]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 3Gi }
          volumeMounts:
            - { name: home, mountPath: /home/agent }
            - { name: shm, mountPath: /dev/shm }
      volumes:
        # A browser needs more than the default 64 MiB.
        - name: shm
          emptyDir: { medium: Memory, sizeLimit: 1Gi }
  volumeClaimTemplates:
    - metadata: { name: home }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 2Gi }
