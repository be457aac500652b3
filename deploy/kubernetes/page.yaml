apiVersion: apps/v1
kind: Deployment
metadata:
  name: foreshock-page
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: page}
  template:
    metadata:
      labels: {app.kubernetes.io/component: page}
    spec:
      containers:
        - name: foreshock
          args: [serve, --serve-listen, "0.0.0.0:6070"]
          ports:
            - {name: http, containerPort: 6070}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          # Not /readyz: without Kafka, the page must still be there to say so.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: foreshock-page
spec:
  selector: {app.kubernetes.io/component: page}
  ports:
    - {name: http, port: 6070, targetPort: http}
---
# The page has no sign-in of its own, so only pods with this label may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: foreshock-page
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: page}
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchExpressions:
              - {key: foreshock-page-client, operator: Exists}
