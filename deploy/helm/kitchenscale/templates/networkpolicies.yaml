{{- if .Values.networkPolicy.enabled }}
{{- $all := include "kitchenscale.services" . | fromYaml }}
{{- range $component, $service := $all }}
{{- $callers := $.Values.networkPolicy.callers }}
{{- if $service.predictor }}
{{- $callers = list (dict "podSelector" (dict "matchLabels" $all.orchestrator.selector)) }}
{{- else if and $callers $all.web (eq $component "orchestrator") }}
{{- $callers = append $callers (dict "podSelector" (dict "matchLabels" $all.web.selector)) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $service.name }}
  labels: {{- toYaml $service.selector | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- toYaml $service.selector | nindent 6 }}
  # A predictor calls nothing, unless it sends traces.
  policyTypes: [Ingress{{ if and $service.predictor (not $.Values.monitoring.otlpEndpoint) }}, Egress{{ end }}]
  ingress:
    - ports: [{port: {{ $service.port }}}]
      from: {{ toJson $callers }}
    - ports: [{port: 9151}]
      from: {{ toJson $.Values.networkPolicy.scrapers }}
{{- end }}
{{- end }}
