# A site behind basic auth, as a Helm chart whose probes can log in.
version: 1
name: legacy

probeAuth:
  # One chart for each name, under charts/.
  site:
    # For an image of your own, add `server`: httpd, httpd-alpine, php-apache or external.
    image: httpd:2.4.68
    probe:
      mode: exec # or header, path or tcp
      path: / # a page that answers 200 itself
    # The site's users, from an htpasswd file in a Secret. `file` names one in the image instead.
    siteUsers:
      existingSecret: site-users
    ingress:
      host: site.example.com
    # Any other value of the chart.
    values:
      networkPolicy:
        enabled: true
