variable "name" {
  description = "The release's name."
  type        = string
  nullable    = false
}

variable "namespace" {
  description = "The namespace to install into. It is created if it is missing, and never deleted."
  type        = string
  nullable    = false
}

variable "chart" {
  description = "The chart's folder. The chart must accept the value chartHash."
  type        = string
  nullable    = false

  validation {
    condition     = fileexists("${var.chart}/Chart.yaml")
    error_message = "The folder must hold a Chart.yaml."
  }
}

variable "password_secret" {
  description = "The Secret to write the password to, and to pass as existingSecret."
  type        = string
  default     = null
}

variable "password" {
  description = "The probes' password. It reaches the Secret, and neither the plan nor the state."
  type        = string
  default     = null
  sensitive   = true
  ephemeral   = true

  validation {
    condition     = (var.password == null) == (var.password_secret == null)
    error_message = "Set password and password_secret together."
  }
}

variable "password_revision" {
  description = "Raise it to write a new password."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = can(regex("^[1-9][0-9]*$", var.password_revision))
    error_message = "It must be a whole number, 1 or more."
  }
}

variable "timeout" {
  description = "Seconds to wait for the release."
  type        = number
  default     = 300
  nullable    = false
}
