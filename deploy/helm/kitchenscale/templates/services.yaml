{{- range $component, $service := include "kitchenscale.services" . | fromYaml }}
{{- $port := ternary "http" "grpc" (eq $component "web") }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $service.name }}-pods
  labels: {{- toYaml $service.selector | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- toYaml $service.selector | nindent 4 }}
  ports:
    - {name: {{ $port }}, port: {{ $service.port }}}
    - {name: metrics, port: 9151}
{{- if not $service.predictor }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $service.name }}
  labels: {{- toYaml $service.selector | nindent 4 }}
spec:
  selector: {{- toYaml $service.selector | nindent 4 }}
  ports:
    - {name: {{ $port }}, port: {{ $service.port }}}
{{- end }}
{{- end }}
