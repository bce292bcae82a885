variable "name" {
  description = "The Secret's name, on both clusters."
  type        = string
  nullable    = false
}

variable "namespace" {
  description = "Its namespace, on both clusters."
  type        = string
  nullable    = false
}

variable "from" {
  description = "The cluster that has it, in the form of the helm provider's kubernetes argument: config_path and config_context, or host and cluster_ca_certificate with token or exec."
  type        = any
  nullable    = false
  ephemeral   = true
}

variable "to" {
  description = "The cluster that needs it, in the same form."
  type        = any
  nullable    = false
  ephemeral   = true
}

variable "single_use" {
  description = "Whether it is a peering token. One that was handed over before is deleted, so that its controller makes another."
  type        = bool
  default     = false
  nullable    = false
}

variable "triggers" {
  description = "The Secret is copied again when one of these changes."
  type        = list(string)
  nullable    = false
}

variable "timeout" {
  description = "Seconds to wait for the Secret to appear."
  type        = number
  default     = 300
  nullable    = false
}
