# A base to build on: an overlay sets the image's registry, the brokers and Alertmanager.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - worker.yaml
  - forwarder.yaml
  - page.yaml

labels:
  - pairs:
      app.kubernetes.io/name: foreshock
    includeSelectors: true

images:
  - name: foreshock
    newTag: 0.2.0

configMapGenerator:
  - name: foreshock
    literals:
      - FORESHOCK_BROKERS=kafka:9092
      - FORESHOCK_TOPICS=events
      # One address for each member, not a Service that balances between them.
      - FORESHOCK_ALERTMANAGER=http://alertmanager-0.alertmanager:9093,http://alertmanager-1.alertmanager:9093
      - FORESHOCK_SERVE_HOSTS=foreshock-page
      - FORESHOCK_LOG_FORMAT=json

patches:
  - path: pod.yaml
    target:
      kind: Deployment
