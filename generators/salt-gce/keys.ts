const words = (text: string): string[] => text.trim().split(/\s+/);

/** What salt-cloud 3006 reads from a GCE provider, a profile or a map entry. Any of them may be set at any level. */
export const knownKeys = words(`
  driver provider extends profiles name id requires
  project service_account_email_address service_account_private_key
  image size location network subnetwork external_ip tags metadata ex_labels ex_service_accounts ip_forwarding
  preemptible ex_accelerator_type ex_accelerator_count
  ex_disk_type ex_disk_auto_delete ex_disks_gce_struct volumes delete_boot_pd
  ssh_interface salt_interface salt_host ssh_username ssh_keyfile ssh_port sudo sudo_password tty password
  wait_for_passwd_maxtries known_hosts_file display_ssh_output file_transport gateway
  deploy os script script_args script_env deploy_command tmp_dir inline_script preflight_cmds file_map
  sync_after_install start_action
  minion grains master master_finger master_sign_pub_file force_minion_config make_minion make_master keysize
  append_domain domain use_fqdn preseed_minion_keys pub_key priv_key master_pub master_pem
  map_grains map_master map_minion map_volumes map_requires
  win_installer win_username win_password use_winrm winrm_port winrm_use_ssl winrm_verify_ssl smb_port
`);

/** Keys that people expect to work, each with what does. */
export const mistakenKeys = new Map(
  Object.entries({
    ssh_key_file: "Write ssh_keyfile.",
    key_filename: "Write ssh_keyfile.",
    ssh_host: "Choose the address with ssh_interface.",
    ex_disk_size: "Set diskSizeGb in ex_disks_gce_struct.",
    "boot-disk-type": "Write ex_disk_type.",
    ex_image_family: "Put the family's URL in image.",
    labels: "Write ex_labels.",
    ex_tags: "Write tags.",
    ex_metadata: "Write metadata.",
    ex_preemptible: "Write preemptible.",
    zone: "Write location.",
    scopes: "Put it inside ex_service_accounts.",
    internal_ip: "Remove it: the driver cannot fix a private address.",
  }),
);

/** Keys whose value is text holding a Python literal, by the bracket that it opens with. */
export const literalKeys = new Map(Object.entries({ tags: "[", volumes: "[", metadata: "{", ex_labels: "{" }));

/** Keys whose value is a real YAML list. */
export const listKeys = ["ex_service_accounts", "ex_disks_gce_struct"];

export const booleanKeys = words(`
  deploy sudo tty ip_forwarding display_ssh_output force_minion_config make_minion use_fqdn use_winrm winrm_use_ssl
  winrm_verify_ssl
`);

export const secretKeys = words("password sudo_password win_password ssh_gateway_password priv_key master_pem");

/** Salt takes these for settings of the file, wherever a profile's name would be. */
export const reservedProfileNames = ["conf_file", "include", "default_include", "user"];

/** Profile keys that Terraform, the scripts or another key of the profile must agree with, and what sets each. */
export const managedKeys = new Map<string, string | undefined>([
  ...words("driver provider extends profiles name service_account_email_address service_account_private_key")
    .concat(words("ex_service_accounts ex_disk_auto_delete delete_boot_pd ssh_keyfile ssh_interface ssh_port"))
    .concat(words("os script script_args make_master"))
    .map((key) => [key, undefined] as const),
  ...Object.entries({
    project: "saltGce.project",
    network: "saltGce.network",
    subnetwork: "saltGce.network",
    ssh_username: "saltGce.sshUser",
    image: "the group's image",
    size: "the group's machineType",
    location: "the group's zones",
    tags: "the group's tags",
    metadata: "the group's metadata",
    ex_labels: "the group's labels",
    grains: "the group's grains",
    preemptible: "the group's preemptible",
    ex_disk_type: "the group's diskType",
    ex_disks_gce_struct: "the group's diskGb and diskType",
  }),
]);

/** Instance metadata that the SSH login depends on, or that the driver writes. */
export const managedMetadata = words("ssh-keys sshKeys enable-oslogin block-project-ssh-keys salt-cloud-profile");
