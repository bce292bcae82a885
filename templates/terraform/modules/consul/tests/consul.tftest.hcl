mock_provider "helm" {}

variables {
  namespace     = "consul"
  chart_version = "2.0.3"
  values        = ["global: { datacenter: dc1 }"]
}

run "installs_consul_alone" {
  command = plan

  assert {
    condition     = helm_release.this.repository == "https://helm.releases.hashicorp.com" && helm_release.this.chart == "consul"
    error_message = "The chart must come from HashiCorp by default."
  }

  assert {
    condition     = helm_release.this.wait && helm_release.this.timeout > 600
    error_message = "The release must wait, and for longer than the ACL job retries."
  }

  assert {
    condition     = helm_release.this.upgrade_install
    error_message = "A retry must adopt a release that timed out."
  }

  assert {
    condition     = length(concat(helm_release.config, helm_release.acceptors, helm_release.dialers)) == 0
    error_message = "No local chart was asked for."
  }
}

run "installs_local_charts" {
  command = plan

  variables {
    config_chart   = "tests/chart"
    acceptor_chart = "tests/chart"
    dialer_chart   = "tests/chart"
  }

  assert {
    condition     = [helm_release.config[0].name, helm_release.acceptors[0].name, helm_release.dialers[0].name] == ["consul-config", "consul-acceptors", "consul-dialers"]
    error_message = "Each local chart must have a release of its own."
  }

  assert {
    condition     = helm_release.config[0].version == "0.3.0"
    error_message = "A local chart's release must follow its Chart.yaml."
  }

  assert {
    condition     = length(yamldecode(helm_release.config[0].values[0]).chartHash) == 64
    error_message = "A local chart's hash must be among its values."
  }
}

run "refuses_bad_input" {
  command = plan

  variables {
    chart_version = "~> 2.0"
    values        = ["values.yaml"]
    config_chart  = "tests/missing"
    timeout       = 0
  }

  expect_failures = [var.chart_version, var.values, var.config_chart, var.timeout]
}
