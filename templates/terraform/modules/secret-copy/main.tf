# The kubernetes provider can read a Secret only into the state, so a script pipes it from one cluster to the other.
resource "terraform_data" "this" {
  triggers_replace = concat([var.namespace, var.name], var.triggers)

  provisioner "local-exec" {
    interpreter = ["bash"]
    command     = "${path.module}/copy-secret.sh"

    environment = {
      SECRET_NAME      = var.name
      SECRET_NAMESPACE = var.namespace
      FROM_CLUSTER     = jsonencode(var.from)
      TO_CLUSTER       = jsonencode(var.to)
      SINGLE_USE       = var.single_use
      TIMEOUT          = var.timeout
    }
  }
}
