# Untested. Push the Dockerfile's image to your registry, put its name in place of "rl" twice below, and then:
#   kubectl create secret generic rl --from-literal=RL_REDIS_PASSWORD=...
#   kubectl apply -f docs/distributed/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata: { name: rl-server }
spec:
  replicas: 1
  # Two servers at once would each hold some of the clients.
  strategy: { type: Recreate }
  selector: { matchLabels: { app: rl-server } }
  template:
    metadata: { labels: { app: rl-server } }
    spec:
      containers:
        - name: server
          image: valkey/valkey:9
          args: [valkey-server, --save, '', --requirepass, $(RL_REDIS_PASSWORD)]
          envFrom: [{ secretRef: { name: rl } }]
          readinessProbe: { tcpSocket: { port: 6379 } }
---
apiVersion: v1
kind: Service
metadata: { name: rl-server }
spec:
  selector: { app: rl-server }
  ports: [{ port: 6379 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: rl-worker }
spec:
  replicas: 8
  selector: { matchLabels: { app: rl-worker } }
  template:
    metadata: { labels: { app: rl-worker } }
    spec:
      containers:
        - name: worker
          image: rl
          command: [rl, worker, --redis, 'redis://rl-server']
          envFrom: [{ secretRef: { name: rl } }]
          resources: { requests: { cpu: 1 } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: rl-runs }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 10Gi } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: rl-learner }
spec:
  template:
    spec:
      restartPolicy: OnFailure
      volumes: [{ name: runs, persistentVolumeClaim: { claimName: rl-runs } }]
      containers:
        - name: learner
          image: rl
          command:
            - sh
            - -c
            - |
              if [ -e /runs/hopper/run.json ]; then exec rl train --resume /runs/hopper --redis redis://rl-server; fi
              exec rl train sac Hopper-v5 --out /runs/hopper --redis redis://rl-server
          envFrom: [{ secretRef: { name: rl } }]
          volumeMounts: [{ name: runs, mountPath: /runs }]
          resources: { requests: { cpu: 2 } }
