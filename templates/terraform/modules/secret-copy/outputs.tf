output "id" {
  description = "Known once the Secret has arrived."
  value       = terraform_data.this.id
}
