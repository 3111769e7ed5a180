{{/* The prefix of every name, short enough for the longest suffix. */}}
{{- define "kitchenscale.name" -}}
{{- ternary .Release.Name (printf "%s-kitchenscale" .Release.Name) (contains "kitchenscale" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{/* Each service's settings, by component, with its name, port, selector and way of updating added. */}}
{{- define "kitchenscale.services" -}}
{{- $all := dict "orchestrator" (merge (dict "port" 50051) .Values.orchestrator) -}}
{{- range $task := list "type" "unit" "quantity" -}}
{{- $own := mergeOverwrite (deepCopy $.Values.predictors) (get $.Values $task) (dict "port" 50051 "predictor" true) -}}
{{- $_ := set $all $task $own -}}
{{- end -}}
{{- if .Values.web.enabled }}{{ $_ := set $all "web" (merge (dict "port" 8080) .Values.web) }}{{ end -}}
{{- range $component, $service := $all -}}
{{- $_ := set $service "name" (printf "%s-%s" (include "kitchenscale.name" $) $component) -}}
{{- $_ := set $service "selector" (merge (dict "app.kubernetes.io/component" $component) (include "kitchenscale.selector" $ | fromYaml)) -}}
{{- /* An extra pod would wait for ever where no GPU is spare. */ -}}
{{- $gpu := contains "nvidia.com/" (toJson $service.resources) -}}
{{- $update := ternary (dict "maxSurge" 0 "maxUnavailable" 1) (dict "maxSurge" 1 "maxUnavailable" 0) $gpu -}}
{{- $_ := set $service "rollingUpdate" ($service.rollingUpdate | default $update) -}}
{{- end -}}
{{- toYaml $all -}}
{{- end -}}

{{- define "kitchenscale.selector" -}}
app.kubernetes.io/name: kitchenscale
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* Takes the root and a component. gRPC balances calls over the pods behind a headless name. */}}
{{- define "kitchenscale.target" -}}
{{- $root := index . 0 -}}
{{ include "kitchenscale.name" $root }}-{{ index . 1 }}-pods.{{ $root.Release.Namespace }}.svc:50051
{{- end -}}
