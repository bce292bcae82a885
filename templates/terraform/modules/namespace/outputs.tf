output "name" {
  description = "The namespace, once it exists and has its labels."
  value       = helm_release.this.namespace
  depends_on  = [kubernetes_labels.this]
}

output "id" {
  description = "Changes when the namespace is made again, as on a rebuilt cluster."
  value       = "${helm_release.this.namespace}@${helm_release.this.metadata.first_deployed}"
}
