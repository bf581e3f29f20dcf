# Stand-ins for the Prometheus Operator's two kinds. They know only the fields that Pinwatch uses,
# under the operator's names and types, so strict validation refuses any other.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicemonitors.monitoring.coreos.com
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: ServiceMonitor, plural: servicemonitors}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [selector, endpoints]
              properties:
                jobLabel: &text {type: string}
                selector:
                  type: object
                  properties:
                    matchLabels: {type: object, additionalProperties: *text}
                endpoints:
                  type: array
                  items:
                    type: object
                    properties:
                      port: *text
                      path: *text
                      interval: *text
                      authorization:
                        type: object
                        properties:
                          credentials: {type: object, properties: {name: *text, key: *text}}
                      relabelings:
                        type: array
                        items: {type: object, properties: {action: *text, regex: *text}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: prometheusrules.monitoring.coreos.com
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: PrometheusRule, plural: prometheusrules}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            # promtool checks it.
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
