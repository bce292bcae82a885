/** A small valid topology, with `section` laid over its saltGce and `top` beside it. */
export const salt = (section = {}, top = {}) => ({
  ...top,
  saltGce: { project: "acme-salt", zone: "europe-west1-b", minions: { web: { count: 2 } }, ...section },
});

export const withWeb = (group, top = {}) => salt({ minions: { web: group } }, top);

export const existing = { name: "corp", subnetwork: "apps" };

export const paths = {
  provider: "salt-gce/cloud.providers.d/gce.conf",
  profiles: "salt-gce/cloud.profiles.d/gce.conf",
  map: "salt-gce/cloud.maps.d/minions.map",
};
