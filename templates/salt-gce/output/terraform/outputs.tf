output "master_address" {
  description = "The private address that minions know the master by."
  value       = google_compute_address.master.address
}

output "minion_service_account" {
  description = "The account that minions run as. It has no role: grant it what your workloads need."
  value       = google_service_account.minion.email
}

output "ssh_command" {
  description = "Logs in to the master through Identity-Aware Proxy."
  value = join(" ", [
    "gcloud compute ssh ${google_compute_instance.master.name}",
    "--project ${google_compute_instance.master.project}",
    "--zone ${google_compute_instance.master.zone}",
    "--tunnel-through-iap",
  ])
}
