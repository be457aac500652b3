# What all the pods have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # A service's variables, such as FORESHOCK_PORT, would look like settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: foreshock
          image: foreshock
          envFrom:
            - configMapRef: {name: foreshock}
            - secretRef: {name: foreshock, optional: true}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
