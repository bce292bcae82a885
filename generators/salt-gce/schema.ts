import * as z from "../../lib/lazy-zod.ts";
import {
  byName,
  cidr,
  freeText,
  httpsUrl,
  ipAddress,
  name,
  passThrough,
  textLine,
  word,
} from "../../lib/topology/fields.ts";
import { diskTypes } from "./model/machines.ts";
import { newestRelease, supportEnds } from "./model/releases.ts";

const zone = word(/^[a-z]+-[a-z]+\d+-[a-z]$/, "a zone such as europe-west1-b, not a region");
const machineType = word(/^([a-z]+\d+[a-z]*|custom)(-[a-z0-9]+)+$/, "a machine type such as e2-small");
const diskGb = z.int().min(10).max(65_536);
const labels = z
  .record(
    word(/^[a-z][a-z0-9_-]{0,62}$/, "at most 63 lower-case letters, digits, _ and -, starting with a letter"),
    word(/^[a-z0-9_-]{0,63}$/, "at most 63 lower-case letters, digits, _ and -"),
  )
  .default({});

export const grains = z
  .record(word(/^[A-Za-z_][\w-]*$/, "a grain's name"), z.union([textLine, z.number(), z.boolean(), z.array(textLine)]))
  .default({});

const machine = z.strictObject({
  zone: zone.optional().describe("Its zone. By default, the next of the group's `zones`."),
  grains: grains.describe("Grains of its own, besides the group's."),
});

const serviceAccount = z.strictObject({
  email: word(
    /^(default|[a-z0-9-]{1,30}@[a-z0-9.-]+\.gserviceaccount\.com)$/,
    "a service account's address, or default",
  )
    .optional()
    .describe(
      "An account of this project that exists already, or `default` for Compute Engine's. Otherwise Terraform makes one.",
    ),
  roles: z
    .array(word(/^((projects|organizations)\/[\w.:-]+\/)?roles\/[\w.]+$/, "a role such as roles/logging.logWriter"))
    .default([])
    .describe("Roles that Terraform grants it on the project."),
  scopes: z
    .array(word(/^[\w.:/-]+$/, "an access scope such as cloud-platform"))
    .default(["cloud-platform"])
    .describe("The minions' access scopes. With the default, the account's roles alone decide."),
});

const group = z.strictObject({
  count: z.int().min(1).max(500).default(1).describe("How many. They are named after the group and numbered from 1."),
  machines: byName(machine)
    .optional()
    .describe("The minions by name, in place of `count`. An empty map gives only the profile."),
  machineType: machineType.default("e2-small").describe("Their machine type."),
  image: word(/^[\w.:/-]+$/, "an image family or an image's URL")
    .default("debian-12")
    .describe(
      "`debian-12`, `ubuntu-2204-lts`, `ubuntu-2404-lts`, `rocky-linux-9`, or the full URL of an image built on one of them.",
    ),
  zones: z
    .array(zone)
    .min(1)
    .optional()
    .describe("Zones of the master's region, used in turn. By default, the master's."),
  diskGb: diskGb.optional().describe("The boot disk's size. By default, the image's."),
  diskType: z
    .enum(diskTypes)
    .optional()
    .describe("The boot disk's type. By default, the cheapest that the machine takes."),
  keepBootDisk: z.boolean().default(false).describe("Whether a boot disk stays when its minion is deleted."),
  preemptible: z.boolean().default(false).describe("Whether Google may stop them at any time, for a lower price."),
  tags: z
    .array(name)
    .max(63)
    .default([])
    .describe("Network tags for your own firewall rules, besides the group's name."),
  labels: labels.describe("Instance labels."),
  metadata: z
    .record(word(/^[\w-]{1,128}$/, "at most 128 letters, digits, _ and -"), freeText)
    .default({})
    .describe("Instance metadata, such as `startup-script`. Never a secret."),
  grains: grains.describe("Static grains. `role` is the group's name unless it is set here."),
  nameAsRole: z
    .boolean()
    .default(true)
    .describe("Whether they get the group's name as a network tag and as the `role` grain."),
  serviceAccount: serviceAccount
    .optional()
    .describe("An account for this group alone. By default all groups share one, which has no role."),
  config: passThrough
    .default({})
    .describe("Further salt-cloud profile keys, checked against those that the driver reads."),
});

const master = z.strictObject({
  machineType: machineType.default("e2-medium").describe("Its machine type. The micro types have too little memory."),
  diskGb: diskGb.default(20).describe("Its boot disk's size."),
  address: ipAddress
    .optional()
    .describe(
      "Its reserved private address. By default the first of a new subnet, or Google's choice in an existing one.",
    ),
  role: z
    .enum(["predefined", "custom"])
    .default("predefined")
    .describe("`predefined` grants it Compute Instance Admin (v1). `custom` makes a role of only the driver's calls."),
  admins: z
    .array(word(/^(user|group|serviceAccount):[\w.+-]+@[\w.-]+$/, "an IAM member such as group:ops@example.com"))
    .default([])
    .describe("Who may log in through IAP and use sudo. The project's owners can already."),
  labels: labels.describe("Its instance labels."),
  config: passThrough
    .default({})
    .describe(
      "Salt's master configuration, such as `gitfs_remotes` and `ext_pillar`, checked against the keys that Salt reads.",
    ),
});

const network = z.strictObject({
  cidr: cidr.default("10.10.0.0/24").describe("The range of the new network's subnet. Unused with `existing`."),
  existing: z
    .strictObject({
      name: name.describe("The VPC network, in the same project."),
      subnetwork: name.describe("Its subnet in the master's region."),
      createNat: z
        .boolean()
        .default(false)
        .describe("Adds Cloud NAT for the subnet. Leave it off if there is a way out already."),
    })
    .optional()
    .describe("A network to use in place of a new one."),
});

const repository = z.strictObject({
  apt: httpsUrl.default("https://packages.broadcom.com/artifactory/saltproject-deb").describe("The Debian packages."),
  rpm: httpsUrl.default("https://packages.broadcom.com/artifactory/saltproject-rpm").describe("The RPM packages."),
  keyUrl: httpsUrl
    .default("https://packages.broadcom.com/artifactory/api/security/keypair/SaltProjectKey/public")
    .describe("The public key that signs them."),
  fingerprint: word(/^([\dA-Fa-f]{4} {0,2}){10}$/, "a full fingerprint of 40 hexadecimal digits")
    .default("10857FFDD3F91EAE577A21D664CBBC8173D76B3F")
    .describe("That key's fingerprint. No other key is trusted."),
});

export const saltGceSchema = z.strictObject({
  project: word(
    /^[a-z][a-z0-9-]{4,28}[a-z0-9]$/,
    "a project ID of 6 to 30 lower-case letters, digits and hyphens",
  ).describe("The Google Cloud project's ID. The master can delete any VM in it, so give it its own."),
  zone: zone.describe("The master's zone."),
  version: word(/^(\d{4}(\.\d+)?|latest|stable)$/, "a Salt release such as 3006.30")
    .default(newestRelease)
    .describe(
      `The Salt release of the master and of new minions. Only 3006, whose security fixes end in ${supportEnds}.`,
    ),
  prefix: name
    .default("salt")
    .describe("Starts the names of the network, the accounts, the firewall rules and the master."),
  sshUser: word(/^[a-z][a-z0-9_-]{0,31}$/, "a user name of at most 32 lower-case letters, digits, _ and -")
    .refine((user) => user !== "salt", "It cannot be salt: Salt's packages take that account and turn its login off.")
    .default("saltdeploy")
    .describe("The account that salt-cloud logs in to a new minion with."),
  iapToMinions: z
    .boolean()
    .default(false)
    .describe("Lets administrators SSH to the minions through IAP, such as to one that failed to join."),
  stateBucket: word(/^[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]$/, "a Cloud Storage bucket's name, without gs://")
    .optional()
    .describe("A Cloud Storage bucket for this root module's state, in place of `terraform.backend`."),
  master: master.prefault({}).describe("The Salt master, which runs salt-cloud."),
  network: network.prefault({}).describe("Where the master and the minions live. None has a public address."),
  repository: repository.prefault({}).describe("Where Salt's packages come from. Set it to use a mirror."),
  minions: byName(group)
    .refine((groups) => Object.keys(groups).length > 0, "It must name at least one group.")
    .describe("Groups of like minions. Each is one salt-cloud profile."),
  config: passThrough.default({}).describe("Further profile keys for every group. A group's own `config` wins."),
});

export type SaltGceSection = z.infer<typeof saltGceSchema>;
export type GroupSection = z.infer<typeof group>;
