// Stand-ins for the official images: Debian's apache2 in each one's layout, with only the programs that it has.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith } from "../../support/folders.ts";

const basics = "sh base64 cat chmod cp find grep head id mv rm sed sleep timeout tr".split(" ");
const modules =
  "mpm_prefork authn_core authn_file authz_core authz_host authz_user auth_basic access_compat alias dir cgi";

const program = (body) => ({ content: `#!/bin/sh\n${body}\n`, mode: 0o755 });
export const script = program(`printf 'Content-Type: text/plain\\n\\nran %s\\n' "$REQUEST_METHOD"`);

const sharedConfig = (runFolder, documents) => `
${modules.replace(/(\w+) ?/g, "LoadModule $1_module /usr/lib/apache2/modules/mod_$1.so\n")}
ServerName localhost
StartServers 2
PidFile ${runFolder}/httpd.pid
DefaultRuntimeDir ${runFolder}
ErrorLog ${runFolder}/error.log
<Directory />
  AllowOverride None
  Require all denied
</Directory>
<Directory ${documents}>
  AllowOverride All
  Options +ExecCGI
  Require all granted
</Directory>
<Files *.cgi>
  SetHandler cgi-script
</Files>
`;

const httpd = {
  documents: "usr/local/apache2/htdocs",
  start: "-d /usr/local/apache2 -f conf/httpd.conf",
  config: {
    "usr/local/apache2/conf/httpd.conf": `Listen 80\nDocumentRoot htdocs\n${sharedConfig("/usr/local/apache2/logs", "/usr/local/apache2/htdocs")}`,
  },
};

const layouts = {
  httpd: { ...httpd, programs: [...basics, "bash"] },
  "httpd-alpine": { ...httpd, applets: [...basics, "wget"] },
  "php-apache": {
    documents: "var/www/html",
    start: "-d /etc/apache2 -f apache2.conf",
    programs: [...basics, "bash", "curl"],
    config: {
      "etc/apache2/apache2.conf": `${sharedConfig("/var/run/apache2", "/var/www")}Include ports.conf\nInclude sites-enabled/*.conf\n`,
      "etc/apache2/ports.conf": "Listen 80\n",
      // Only the virtual host knows the documents, so bypassing it shows.
      "etc/apache2/sites-available/site.conf": "<VirtualHost *:80>\n  DocumentRoot /var/www/html\n</VirtualHost>\n",
    },
    links: { "etc/apache2/sites-enabled/site.conf": "../sites-available/site.conf" },
  },
};

export const stockConfig = httpd.config["usr/local/apache2/conf/httpd.conf"];

/** A folder to use as a container's root. `site` goes into the document root, and `files` anywhere. */
export function imageOf(server, { site = {}, files = {}, without = [] } = {}) {
  const { documents, start, config, programs = [], applets = [], links = {} } = layouts[server];
  const pages = Object.entries({ "index.html": "home\n", "run.cgi": script, ...site });
  const root = folderWith({
    ...config,
    ...Object.fromEntries(pages.map(([path, page]) => [`${documents}/${path}`, page])),
    ...files,
    "usr/local/bin/default-command": program(`exec /host/sbin/apache2 ${start} -DFOREGROUND`),
    "etc/passwd": "root:x:0:0::/:\nwww-data:x:33:33::/:\nalpine-www-data:x:82:82::/:\n",
    "etc/hosts": "127.0.0.1 localhost site\n",
    "dev/null": "",
    "dev/urandom": "",
    "host/.keep": "",
  });
  const commands = [...programs, "htpasswd"].map((name) => [name, `/host/bin/${name}`]);
  const installed = [...commands, ...applets.map((name) => [name, "/host/bin/busybox"])]
    .filter(([name]) => !without.includes(name))
    .map(([name, target]) => [`bin/${name}`, target]);
  const libraries = { lib: "host/lib", lib64: "host/lib64", "usr/lib": "../host/lib" };
  for (const [path, target] of [...installed, ...Object.entries({ ...libraries, ...links })]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
  return root;
}
