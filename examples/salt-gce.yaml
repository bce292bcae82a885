# A Salt master on Compute Engine, and the minions that its salt-cloud creates.
version: 1
name: acme

saltGce:
  # The master can delete any VM in this project, so give it its own.
  project: acme-salt
  zone: europe-west1-b
  # Salt 3008 has no GCE driver. Security fixes for 3006 end in June 2027.
  version: "3006.30"
  minions:
    # Creates web-1 and web-2, each with the grain role: web.
    web:
      count: 2
      zones: [europe-west1-b, europe-west1-c]
    db:
      machineType: e2-standard-2
      image: rocky-linux-9
      diskGb: 50
      diskType: pd-balanced
