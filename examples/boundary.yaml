# Boundary on Nomad, with its keys in Vault, behind a Traefik that Nomad runs too.
version: 1
name: access

nomad:
  address: https://nomad.example.com:4646 # Vault fetches Nomad's signing keys here

boundary:
  host: boundary.example.com
  version: 0.21.3 # changing it needs a database migration
  controllers: 2
  kms:
    type: transit
    address: https://vault.example.com:8200
  workers:
    # One pool for each network that holds targets.
    default:
      count: 2
      publicHost: workers.example.com # leads to Traefik
      firstPort: 9202 # the second worker gets 9203
      tags:
        region: [eu-1]

traefik:
  trustedCidrs: [10.0.2.0/24] # where Traefik runs, as Boundary sees it
