output "release" {
  description = "The release's name and namespace, and the Secret that was written for it."
  value = {
    name            = helm_release.this.name
    namespace       = helm_release.this.namespace
    password_secret = one(kubernetes_secret_v1.password[*].metadata[0].name)
  }
}
