variable "name" {
  description = "The namespace. It is created if it is missing, and never deleted."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", var.name))
    error_message = "It must be at most 63 lower-case letters, digits and hyphens."
  }
}

variable "owner" {
  description = "The release that needs the namespace. Several may share one."
  type        = string
  nullable    = false
}

variable "labels" {
  description = "Labels to add to the namespace. Its other labels are left alone."
  type        = map(string)
  default     = {}
  nullable    = false
}
